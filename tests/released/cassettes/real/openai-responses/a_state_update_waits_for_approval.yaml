agentickit_pai_cassette: 1
environment:
  OPENAI_API_KEY: stand-in-for-a-secret
  OPENAI_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: update_theme {"value":"dark"}
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: |-
          Update the theme to dark

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colour theme.","value":"light"}}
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
      - name: update_theme
        parameters:
          type: object
          properties:
            value:
              enum:
              - light
              - dark
              type: string
          required:
          - value
          additionalProperties: false
        type: function
        description: Replace the whole value of theme. The colour theme.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271711,"error":null,"frequency_penalty":0,"id":"resp_575624","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Replace the whole value of theme. The colour theme.","name":"update_theme","parameters":{"additionalProperties":false,"properties":{"value":{"enum":["light","dark"],"type":"string"}},"required":["value"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271711,"error":null,"frequency_penalty":0,"id":"resp_575624","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Replace the whole value of theme. The colour theme.","name":"update_theme","parameters":{"additionalProperties":false,"properties":{"value":{"enum":["light","dark"],"type":"string"}},"required":["value"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"arguments":"","call_id":"call_fs4r7ofw","id":"fc_176095_0","name":"update_theme","status":"in_progress","type":"function_call"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.function_call_arguments.delta
      data: {"delta":"{\"value\":\"dark\"}","item_id":"fc_176095_0","output_index":0,"sequence_number":3,"type":"response.function_call_arguments.delta"}

      event: response.function_call_arguments.done
      data: {"arguments":"{\"value\":\"dark\"}","item_id":"fc_176095_0","output_index":0,"sequence_number":4,"type":"response.function_call_arguments.done"}

      event: response.output_item.done
      data: {"item":{"arguments":"{\"value\":\"dark\"}","call_id":"call_fs4r7ofw","id":"fc_176095_0","name":"update_theme","status":"completed","type":"function_call"},"output_index":0,"sequence_number":5,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271712,"created_at":1798271712,"error":null,"frequency_penalty":0,"id":"resp_575624","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"arguments":"{\"value\":\"dark\"}","call_id":"call_fs4r7ofw","id":"fc_176095_0","name":"update_theme","status":"completed","type":"function_call"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Replace the whole value of theme. The colour theme.","name":"update_theme","parameters":{"additionalProperties":false,"properties":{"value":{"enum":["light","dark"],"type":"string"}},"required":["value"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":226,"input_tokens_details":{"cached_tokens":0},"output_tokens":31,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":257}},"sequence_number":6,"type":"response.completed"}
# says: The function successfully updated the theme to dark.
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: Update the theme to dark
      - name: update_theme
        arguments: '{"value":"dark"}'
        call_id: call_fs4r7ofw
        type: function_call
      - type: function_call_output
        call_id: call_fs4r7ofw
        output: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colour theme.","value":"dark"}}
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
      - name: update_theme
        parameters:
          type: object
          properties:
            value:
              enum:
              - light
              - dark
              type: string
          required:
          - value
          additionalProperties: false
        type: function
        description: Replace the whole value of theme. The colour theme.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271733,"error":null,"frequency_penalty":0,"id":"resp_128595","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Replace the whole value of theme. The colour theme.","name":"update_theme","parameters":{"additionalProperties":false,"properties":{"value":{"enum":["light","dark"],"type":"string"}},"required":["value"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271733,"error":null,"frequency_penalty":0,"id":"resp_128595","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Replace the whole value of theme. The colour theme.","name":"update_theme","parameters":{"additionalProperties":false,"properties":{"value":{"enum":["light","dark"],"type":"string"}},"required":["value"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"content":[],"id":"msg_639965","role":"assistant","status":"in_progress","type":"message"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.content_part.added
      data: {"content_index":0,"item_id":"msg_639965","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"","type":"output_text"},"sequence_number":3,"type":"response.content_part.added"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"The","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":4,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" function","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":5,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" successfully","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":6,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" updated","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":7,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" the","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":8,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" theme","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":9,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" to","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":10,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" dark","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":11,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":12,"type":"response.output_text.delta"}

      event: response.output_text.done
      data: {"content_index":0,"item_id":"msg_639965","logprobs":[],"output_index":0,"sequence_number":13,"text":"The function successfully updated the theme to dark.","type":"response.output_text.done"}

      event: response.content_part.done
      data: {"content_index":0,"item_id":"msg_639965","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"The function successfully updated the theme to dark.","type":"output_text"},"sequence_number":14,"type":"response.content_part.done"}

      event: response.output_item.done
      data: {"item":{"content":[{"annotations":[],"logprobs":[],"text":"The function successfully updated the theme to dark.","type":"output_text"}],"id":"msg_639965","role":"assistant","status":"completed","type":"message"},"output_index":0,"sequence_number":15,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271736,"created_at":1798271736,"error":null,"frequency_penalty":0,"id":"resp_128595","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"content":[{"annotations":[],"logprobs":[],"text":"The function successfully updated the theme to dark.","type":"output_text"}],"id":"msg_639965","role":"assistant","status":"completed","type":"message"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Replace the whole value of theme. The colour theme.","name":"update_theme","parameters":{"additionalProperties":false,"properties":{"value":{"enum":["light","dark"],"type":"string"}},"required":["value"],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":289,"input_tokens_details":{"cached_tokens":0},"output_tokens":10,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":299}},"sequence_number":16,"type":"response.completed"}
