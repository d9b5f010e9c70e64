agentickit_pai_cassette: 1
environment:
  OPENAI_API_KEY: stand-in-for-a-secret
  OPENAI_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: delete_todo {"text":"buy milk"}
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: 'Delete the todo: buy milk'
      temperature: 0
      tool_choice: auto
      tools:
      - name: inspect_context
        parameters:
          type: object
          properties:
            filter:
              type: string
              enum:
              - all
              - states
              - actions
              - forms
              - instructions
          additionalProperties: false
        type: function
        description: List the states, actions, forms and instructions that are on the page right now.
        strict: false
      - name: delete_todo
        parameters:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
          required:
          - text
        type: function
        description: Delete a todo.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271807,"error":null,"frequency_penalty":0,"id":"resp_759796","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Delete a todo.","name":"delete_todo","parameters":{"additionalProperties":false,"properties":{"text":{"type":"string"}},"required":["text"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271807,"error":null,"frequency_penalty":0,"id":"resp_759796","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Delete a todo.","name":"delete_todo","parameters":{"additionalProperties":false,"properties":{"text":{"type":"string"}},"required":["text"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"arguments":"","call_id":"call_zygotlw2","id":"fc_323144_0","name":"delete_todo","status":"in_progress","type":"function_call"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.function_call_arguments.delta
      data: {"delta":"{\"text\":\"buy milk\"}","item_id":"fc_323144_0","output_index":0,"sequence_number":3,"type":"response.function_call_arguments.delta"}

      event: response.function_call_arguments.done
      data: {"arguments":"{\"text\":\"buy milk\"}","item_id":"fc_323144_0","output_index":0,"sequence_number":4,"type":"response.function_call_arguments.done"}

      event: response.output_item.done
      data: {"item":{"arguments":"{\"text\":\"buy milk\"}","call_id":"call_zygotlw2","id":"fc_323144_0","name":"delete_todo","status":"completed","type":"function_call"},"output_index":0,"sequence_number":5,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271808,"created_at":1798271808,"error":null,"frequency_penalty":0,"id":"resp_759796","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"arguments":"{\"text\":\"buy milk\"}","call_id":"call_zygotlw2","id":"fc_323144_0","name":"delete_todo","status":"completed","type":"function_call"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Delete a todo.","name":"delete_todo","parameters":{"additionalProperties":false,"properties":{"text":{"type":"string"}},"required":["text"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":185,"input_tokens_details":{"cached_tokens":0},"output_tokens":33,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":218}},"sequence_number":6,"type":"response.completed"}
# says: The delete todo request was unsuccessful due to a user decline.
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: 'Delete the todo: buy milk'
      - name: delete_todo
        arguments: '{"text":"buy milk"}'
        call_id: call_zygotlw2
        type: function_call
      - type: function_call_output
        call_id: call_zygotlw2
        output: '{"ok":false,"reason":"User declined."}'
      temperature: 0
      tool_choice: auto
      tools:
      - name: inspect_context
        parameters:
          type: object
          properties:
            filter:
              type: string
              enum:
              - all
              - states
              - actions
              - forms
              - instructions
          additionalProperties: false
        type: function
        description: List the states, actions, forms and instructions that are on the page right now.
        strict: false
      - name: delete_todo
        parameters:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
          required:
          - text
        type: function
        description: Delete a todo.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271810,"error":null,"frequency_penalty":0,"id":"resp_562727","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Delete a todo.","name":"delete_todo","parameters":{"additionalProperties":false,"properties":{"text":{"type":"string"}},"required":["text"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271810,"error":null,"frequency_penalty":0,"id":"resp_562727","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Delete a todo.","name":"delete_todo","parameters":{"additionalProperties":false,"properties":{"text":{"type":"string"}},"required":["text"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"content":[],"id":"msg_938243","role":"assistant","status":"in_progress","type":"message"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.content_part.added
      data: {"content_index":0,"item_id":"msg_938243","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"","type":"output_text"},"sequence_number":3,"type":"response.content_part.added"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"The","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":4,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" delete","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":5,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" to","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":6,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"do","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":7,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" request","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":8,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" was","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":9,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" unsuccessful","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":10,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" due","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":11,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" to","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":12,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" a","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":13,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" user","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":14,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" decline","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":15,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":16,"type":"response.output_text.delta"}

      event: response.output_text.done
      data: {"content_index":0,"item_id":"msg_938243","logprobs":[],"output_index":0,"sequence_number":17,"text":"The delete todo request was unsuccessful due to a user decline.","type":"response.output_text.done"}

      event: response.content_part.done
      data: {"content_index":0,"item_id":"msg_938243","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"The delete todo request was unsuccessful due to a user decline.","type":"output_text"},"sequence_number":18,"type":"response.content_part.done"}

      event: response.output_item.done
      data: {"item":{"content":[{"annotations":[],"logprobs":[],"text":"The delete todo request was unsuccessful due to a user decline.","type":"output_text"}],"id":"msg_938243","role":"assistant","status":"completed","type":"message"},"output_index":0,"sequence_number":19,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271811,"created_at":1798271811,"error":null,"frequency_penalty":0,"id":"resp_562727","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"content":[{"annotations":[],"logprobs":[],"text":"The delete todo request was unsuccessful due to a user decline.","type":"output_text"}],"id":"msg_938243","role":"assistant","status":"completed","type":"message"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Delete a todo.","name":"delete_todo","parameters":{"additionalProperties":false,"properties":{"text":{"type":"string"}},"required":["text"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":256,"input_tokens_details":{"cached_tokens":0},"output_tokens":14,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":270}},"sequence_number":20,"type":"response.completed"}
