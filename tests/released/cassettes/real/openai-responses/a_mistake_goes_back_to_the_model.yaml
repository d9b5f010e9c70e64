agentickit_pai_cassette: 1
environment:
  OPENAI_API_KEY: stand-in-for-a-secret
  OPENAI_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: shipping_cost {"country":"Germany"}
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: What is the shipping cost to Germany?
      temperature: 0
      tool_choice: auto
      tools:
      - name: shipping_cost
        parameters:
          additionalProperties: false
          properties:
            country:
              type: string
          required:
          - country
          type: object
        type: function
        description: Get the cost of shipping to a country.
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
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271819,"error":null,"frequency_penalty":0,"id":"resp_990486","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the cost of shipping to a country.","name":"shipping_cost","parameters":{"additionalProperties":false,"properties":{"country":{"type":"string"}},"required":["country"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271819,"error":null,"frequency_penalty":0,"id":"resp_990486","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the cost of shipping to a country.","name":"shipping_cost","parameters":{"additionalProperties":false,"properties":{"country":{"type":"string"}},"required":["country"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"arguments":"","call_id":"call_890jaycj","id":"fc_91778_0","name":"shipping_cost","status":"in_progress","type":"function_call"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.function_call_arguments.delta
      data: {"delta":"{\"country\":\"Germany\"}","item_id":"fc_91778_0","output_index":0,"sequence_number":3,"type":"response.function_call_arguments.delta"}

      event: response.function_call_arguments.done
      data: {"arguments":"{\"country\":\"Germany\"}","item_id":"fc_91778_0","output_index":0,"sequence_number":4,"type":"response.function_call_arguments.done"}

      event: response.output_item.done
      data: {"item":{"arguments":"{\"country\":\"Germany\"}","call_id":"call_890jaycj","id":"fc_91778_0","name":"shipping_cost","status":"completed","type":"function_call"},"output_index":0,"sequence_number":5,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271819,"created_at":1798271819,"error":null,"frequency_penalty":0,"id":"resp_990486","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"arguments":"{\"country\":\"Germany\"}","call_id":"call_890jaycj","id":"fc_91778_0","name":"shipping_cost","status":"completed","type":"function_call"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the cost of shipping to a country.","name":"shipping_cost","parameters":{"additionalProperties":false,"properties":{"country":{"type":"string"}},"required":["country"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":190,"input_tokens_details":{"cached_tokens":0},"output_tokens":32,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":222}},"sequence_number":6,"type":"response.completed"}
# says: The shipping cost to Germany is not available due to an invalid input.
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: What is the shipping cost to Germany?
      - name: shipping_cost
        arguments: '{"country":"Germany"}'
        call_id: call_890jaycj
        type: function_call
      - type: function_call_output
        call_id: call_890jaycj
        output: '{"error":"The country must be a two-letter code, such as DE."}'
      temperature: 0
      tool_choice: auto
      tools:
      - name: shipping_cost
        parameters:
          additionalProperties: false
          properties:
            country:
              type: string
          required:
          - country
          type: object
        type: function
        description: Get the cost of shipping to a country.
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
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271821,"error":null,"frequency_penalty":0,"id":"resp_806404","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the cost of shipping to a country.","name":"shipping_cost","parameters":{"additionalProperties":false,"properties":{"country":{"type":"string"}},"required":["country"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271821,"error":null,"frequency_penalty":0,"id":"resp_806404","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the cost of shipping to a country.","name":"shipping_cost","parameters":{"additionalProperties":false,"properties":{"country":{"type":"string"}},"required":["country"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"content":[],"id":"msg_936870","role":"assistant","status":"in_progress","type":"message"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.content_part.added
      data: {"content_index":0,"item_id":"msg_936870","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"","type":"output_text"},"sequence_number":3,"type":"response.content_part.added"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"The","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":4,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" shipping","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":5,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" cost","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":6,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" to","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":7,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" Germany","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":8,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" is","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":9,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" not","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":10,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" available","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":11,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" due","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":12,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" to","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":13,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" an","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":14,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" invalid","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":15,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" input","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":16,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":17,"type":"response.output_text.delta"}

      event: response.output_text.done
      data: {"content_index":0,"item_id":"msg_936870","logprobs":[],"output_index":0,"sequence_number":18,"text":"The shipping cost to Germany is not available due to an invalid input.","type":"response.output_text.done"}

      event: response.content_part.done
      data: {"content_index":0,"item_id":"msg_936870","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"The shipping cost to Germany is not available due to an invalid input.","type":"output_text"},"sequence_number":19,"type":"response.content_part.done"}

      event: response.output_item.done
      data: {"item":{"content":[{"annotations":[],"logprobs":[],"text":"The shipping cost to Germany is not available due to an invalid input.","type":"output_text"}],"id":"msg_936870","role":"assistant","status":"completed","type":"message"},"output_index":0,"sequence_number":20,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271822,"created_at":1798271822,"error":null,"frequency_penalty":0,"id":"resp_806404","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"content":[{"annotations":[],"logprobs":[],"text":"The shipping cost to Germany is not available due to an invalid input.","type":"output_text"}],"id":"msg_936870","role":"assistant","status":"completed","type":"message"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"Get the cost of shipping to a country.","name":"shipping_cost","parameters":{"additionalProperties":false,"properties":{"country":{"type":"string"}},"required":["country"],"type":"object"},"strict":true,"type":"function"},{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":267,"input_tokens_details":{"cached_tokens":0},"output_tokens":15,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":282}},"sequence_number":21,"type":"response.completed"}
