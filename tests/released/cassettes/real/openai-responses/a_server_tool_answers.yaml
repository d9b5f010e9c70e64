agentickit_pai_cassette: 1
environment:
  OPENAI_API_KEY: stand-in-for-a-secret
  OPENAI_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: order_status {"order":7}
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: What is the status of order 7?
      temperature: 0
      tool_choice: auto
      tools:
      - name: order_status
        parameters:
          additionalProperties: false
          properties:
            order:
              type: integer
          required:
          - order
          type: object
        type: function
        description: Get the status of an order.
        strict: true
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
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271828,"error":null,"frequency_penalty":0,"id":"resp_240416","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the status of an order.","name":"order_status","parameters":{"additionalProperties":false,"properties":{"order":{"type":"integer"}},"required":["order"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271828,"error":null,"frequency_penalty":0,"id":"resp_240416","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the status of an order.","name":"order_status","parameters":{"additionalProperties":false,"properties":{"order":{"type":"integer"}},"required":["order"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"arguments":"","call_id":"call_5vnnvog6","id":"fc_159719_0","name":"order_status","status":"in_progress","type":"function_call"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.function_call_arguments.delta
      data: {"delta":"{\"order\":7}","item_id":"fc_159719_0","output_index":0,"sequence_number":3,"type":"response.function_call_arguments.delta"}

      event: response.function_call_arguments.done
      data: {"arguments":"{\"order\":7}","item_id":"fc_159719_0","output_index":0,"sequence_number":4,"type":"response.function_call_arguments.done"}

      event: response.output_item.done
      data: {"item":{"arguments":"{\"order\":7}","call_id":"call_5vnnvog6","id":"fc_159719_0","name":"order_status","status":"completed","type":"function_call"},"output_index":0,"sequence_number":5,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271828,"created_at":1798271828,"error":null,"frequency_penalty":0,"id":"resp_240416","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"arguments":"{\"order\":7}","call_id":"call_5vnnvog6","id":"fc_159719_0","name":"order_status","status":"completed","type":"function_call"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the status of an order.","name":"order_status","parameters":{"additionalProperties":false,"properties":{"order":{"type":"integer"}},"required":["order"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":188,"input_tokens_details":{"cached_tokens":0},"output_tokens":30,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":218}},"sequence_number":6,"type":"response.completed"}
# says: The order with ID 7 has been shipped.
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: What is the status of order 7?
      - name: order_status
        arguments: '{"order":7}'
        call_id: call_5vnnvog6
        type: function_call
      - type: function_call_output
        call_id: call_5vnnvog6
        output: shipped
      temperature: 0
      tool_choice: auto
      tools:
      - name: order_status
        parameters:
          additionalProperties: false
          properties:
            order:
              type: integer
          required:
          - order
          type: object
        type: function
        description: Get the status of an order.
        strict: true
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
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271830,"error":null,"frequency_penalty":0,"id":"resp_983441","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the status of an order.","name":"order_status","parameters":{"additionalProperties":false,"properties":{"order":{"type":"integer"}},"required":["order"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271830,"error":null,"frequency_penalty":0,"id":"resp_983441","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the status of an order.","name":"order_status","parameters":{"additionalProperties":false,"properties":{"order":{"type":"integer"}},"required":["order"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"content":[],"id":"msg_940549","role":"assistant","status":"in_progress","type":"message"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.content_part.added
      data: {"content_index":0,"item_id":"msg_940549","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"","type":"output_text"},"sequence_number":3,"type":"response.content_part.added"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"The","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":4,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" order","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":5,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" with","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":6,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" ID","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":7,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" ","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":8,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"7","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":9,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" has","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":10,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" been","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":11,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" shipped","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":12,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":13,"type":"response.output_text.delta"}

      event: response.output_text.done
      data: {"content_index":0,"item_id":"msg_940549","logprobs":[],"output_index":0,"sequence_number":14,"text":"The order with ID 7 has been shipped.","type":"response.output_text.done"}

      event: response.content_part.done
      data: {"content_index":0,"item_id":"msg_940549","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"The order with ID 7 has been shipped.","type":"output_text"},"sequence_number":15,"type":"response.content_part.done"}

      event: response.output_item.done
      data: {"item":{"content":[{"annotations":[],"logprobs":[],"text":"The order with ID 7 has been shipped.","type":"output_text"}],"id":"msg_940549","role":"assistant","status":"completed","type":"message"},"output_index":0,"sequence_number":16,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271831,"created_at":1798271831,"error":null,"frequency_penalty":0,"id":"resp_983441","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"content":[{"annotations":[],"logprobs":[],"text":"The order with ID 7 has been shipped.","type":"output_text"}],"id":"msg_940549","role":"assistant","status":"completed","type":"message"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the status of an order.","name":"order_status","parameters":{"additionalProperties":false,"properties":{"order":{"type":"integer"}},"required":["order"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":245,"input_tokens_details":{"cached_tokens":0},"output_tokens":11,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":256}},"sequence_number":17,"type":"response.completed"}
