agentickit_pai_cassette: 1
environment:
  OPENAI_API_KEY: stand-in-for-a-secret
  OPENAI_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: set_contact_field {"field":"email","value":"ada@example.com"}
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: Set the contact field email to ada@example.com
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
      - name: set_contact_field
        parameters:
          type: object
          properties:
            field:
              type: string
              enum:
              - email
            value:
              anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: 'null'
              - type: object
                properties: {}
                additionalProperties: false
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
        type: function
        description: 'Fill in one field of the contact form. Available fields: email.'
        strict: false
      - name: set_contact_fields
        parameters:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
              properties: {}
          required:
          - values
          additionalProperties: false
        type: function
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        strict: false
      - name: submit_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Submit the contact form as it is filled in now.
        strict: true
      - name: reset_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Put the contact form back to its starting values.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271792,"error":null,"frequency_penalty":0,"id":"resp_365210","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271792,"error":null,"frequency_penalty":0,"id":"resp_365210","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"arguments":"","call_id":"call_6duoc1jl","id":"fc_420710_0","name":"set_contact_field","status":"in_progress","type":"function_call"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.function_call_arguments.delta
      data: {"delta":"{\"field\":\"email\",\"value\":\"ada@example.com\"}","item_id":"fc_420710_0","output_index":0,"sequence_number":3,"type":"response.function_call_arguments.delta"}

      event: response.function_call_arguments.done
      data: {"arguments":"{\"field\":\"email\",\"value\":\"ada@example.com\"}","item_id":"fc_420710_0","output_index":0,"sequence_number":4,"type":"response.function_call_arguments.done"}

      event: response.output_item.done
      data: {"item":{"arguments":"{\"field\":\"email\",\"value\":\"ada@example.com\"}","call_id":"call_6duoc1jl","id":"fc_420710_0","name":"set_contact_field","status":"completed","type":"function_call"},"output_index":0,"sequence_number":5,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271792,"created_at":1798271792,"error":null,"frequency_penalty":0,"id":"resp_365210","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"arguments":"{\"field\":\"email\",\"value\":\"ada@example.com\"}","call_id":"call_6duoc1jl","id":"fc_420710_0","name":"set_contact_field","status":"completed","type":"function_call"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":327,"input_tokens_details":{"cached_tokens":0},"output_tokens":43,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":370}},"sequence_number":6,"type":"response.completed"}
# says: The contact form field email was successfully set to ada@example.com.
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: Set the contact field email to ada@example.com
      - name: set_contact_field
        arguments: '{"field":"email","value":"ada@example.com"}'
        call_id: call_6duoc1jl
        type: function_call
      - type: function_call_output
        call_id: call_6duoc1jl
        output: '{"ok":true,"field":"email"}'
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
      - name: set_contact_field
        parameters:
          type: object
          properties:
            field:
              type: string
              enum:
              - email
            value:
              anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: 'null'
              - type: object
                properties: {}
                additionalProperties: false
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
        type: function
        description: 'Fill in one field of the contact form. Available fields: email.'
        strict: false
      - name: set_contact_fields
        parameters:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
              properties: {}
          required:
          - values
          additionalProperties: false
        type: function
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        strict: false
      - name: submit_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Submit the contact form as it is filled in now.
        strict: true
      - name: reset_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Put the contact form back to its starting values.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271795,"error":null,"frequency_penalty":0,"id":"resp_612900","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271795,"error":null,"frequency_penalty":0,"id":"resp_612900","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"content":[],"id":"msg_233510","role":"assistant","status":"in_progress","type":"message"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.content_part.added
      data: {"content_index":0,"item_id":"msg_233510","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"","type":"output_text"},"sequence_number":3,"type":"response.content_part.added"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"The","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":4,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" contact","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":5,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" form","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":6,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" field","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":7,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" email","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":8,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" was","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":9,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" successfully","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":10,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" set","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":11,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" to","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":12,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" ad","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":13,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"a","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":14,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"@","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":15,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"example","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":16,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":17,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"com","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":18,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":19,"type":"response.output_text.delta"}

      event: response.output_text.done
      data: {"content_index":0,"item_id":"msg_233510","logprobs":[],"output_index":0,"sequence_number":20,"text":"The contact form field email was successfully set to ada@example.com.","type":"response.output_text.done"}

      event: response.content_part.done
      data: {"content_index":0,"item_id":"msg_233510","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"The contact form field email was successfully set to ada@example.com.","type":"output_text"},"sequence_number":21,"type":"response.content_part.done"}

      event: response.output_item.done
      data: {"item":{"content":[{"annotations":[],"logprobs":[],"text":"The contact form field email was successfully set to ada@example.com.","type":"output_text"}],"id":"msg_233510","role":"assistant","status":"completed","type":"message"},"output_index":0,"sequence_number":22,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271796,"created_at":1798271796,"error":null,"frequency_penalty":0,"id":"resp_612900","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"content":[{"annotations":[],"logprobs":[],"text":"The contact form field email was successfully set to ada@example.com.","type":"output_text"}],"id":"msg_233510","role":"assistant","status":"completed","type":"message"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":404,"input_tokens_details":{"cached_tokens":0},"output_tokens":17,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":421}},"sequence_number":23,"type":"response.completed"}
# calls: submit_contact {}
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: Set the contact field email to ada@example.com
      - name: set_contact_field
        arguments: '{"field":"email","value":"ada@example.com"}'
        call_id: call_6duoc1jl
        type: function_call
      - type: function_call_output
        call_id: call_6duoc1jl
        output: '{"ok":true,"field":"email"}'
      - role: assistant
        content: The contact form field email was successfully set to ada@example.com.
      - role: user
        content: Call the submit_contact function.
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
      - name: set_contact_field
        parameters:
          type: object
          properties:
            field:
              type: string
              enum:
              - email
            value:
              anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: 'null'
              - type: object
                properties: {}
                additionalProperties: false
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
        type: function
        description: 'Fill in one field of the contact form. Available fields: email.'
        strict: false
      - name: set_contact_fields
        parameters:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
              properties: {}
          required:
          - values
          additionalProperties: false
        type: function
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        strict: false
      - name: submit_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Submit the contact form as it is filled in now.
        strict: true
      - name: reset_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Put the contact form back to its starting values.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271799,"error":null,"frequency_penalty":0,"id":"resp_596050","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271799,"error":null,"frequency_penalty":0,"id":"resp_596050","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"arguments":"","call_id":"call_hbhuzkie","id":"fc_683030_0","name":"submit_contact","status":"in_progress","type":"function_call"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.function_call_arguments.delta
      data: {"delta":"{}","item_id":"fc_683030_0","output_index":0,"sequence_number":3,"type":"response.function_call_arguments.delta"}

      event: response.function_call_arguments.done
      data: {"arguments":"{}","item_id":"fc_683030_0","output_index":0,"sequence_number":4,"type":"response.function_call_arguments.done"}

      event: response.output_item.done
      data: {"item":{"arguments":"{}","call_id":"call_hbhuzkie","id":"fc_683030_0","name":"submit_contact","status":"completed","type":"function_call"},"output_index":0,"sequence_number":5,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271799,"created_at":1798271799,"error":null,"frequency_penalty":0,"id":"resp_596050","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"arguments":"{}","call_id":"call_hbhuzkie","id":"fc_683030_0","name":"submit_contact","status":"completed","type":"function_call"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":438,"input_tokens_details":{"cached_tokens":0},"output_tokens":27,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":465}},"sequence_number":6,"type":"response.completed"}
# says: The contact form was successfully submitted.
- request:
    method: POST
    path: /v1/responses
    body:
      model: smollm2-tools
      stream: true
      input:
      - role: user
        content: Set the contact field email to ada@example.com
      - name: set_contact_field
        arguments: '{"field":"email","value":"ada@example.com"}'
        call_id: call_6duoc1jl
        type: function_call
      - type: function_call_output
        call_id: call_6duoc1jl
        output: '{"ok":true,"field":"email"}'
      - role: assistant
        content: The contact form field email was successfully set to ada@example.com.
      - role: user
        content: Call the submit_contact function.
      - name: submit_contact
        arguments: '{}'
        call_id: call_hbhuzkie
        type: function_call
      - type: function_call_output
        call_id: call_hbhuzkie
        output: '{"success":true}'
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
      - name: set_contact_field
        parameters:
          type: object
          properties:
            field:
              type: string
              enum:
              - email
            value:
              anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: 'null'
              - type: object
                properties: {}
                additionalProperties: false
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
        type: function
        description: 'Fill in one field of the contact form. Available fields: email.'
        strict: false
      - name: set_contact_fields
        parameters:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
              properties: {}
          required:
          - values
          additionalProperties: false
        type: function
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        strict: false
      - name: submit_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Submit the contact form as it is filled in now.
        strict: true
      - name: reset_contact
        parameters:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        type: function
        description: Put the contact form back to its starting values.
        strict: true
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: response.created
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271801,"error":null,"frequency_penalty":0,"id":"resp_968439","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":0,"type":"response.created"}

      event: response.in_progress
      data: {"response":{"background":false,"completed_at":null,"created_at":1798271801,"error":null,"frequency_penalty":0,"id":"resp_968439","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"in_progress","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":null},"sequence_number":1,"type":"response.in_progress"}

      event: response.output_item.added
      data: {"item":{"content":[],"id":"msg_417672","role":"assistant","status":"in_progress","type":"message"},"output_index":0,"sequence_number":2,"type":"response.output_item.added"}

      event: response.content_part.added
      data: {"content_index":0,"item_id":"msg_417672","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"","type":"output_text"},"sequence_number":3,"type":"response.content_part.added"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":"The","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":4,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" contact","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":5,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" form","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":6,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" was","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":7,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" successfully","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":8,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":" submitted","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":9,"type":"response.output_text.delta"}

      event: response.output_text.delta
      data: {"content_index":0,"delta":".","item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":10,"type":"response.output_text.delta"}

      event: response.output_text.done
      data: {"content_index":0,"item_id":"msg_417672","logprobs":[],"output_index":0,"sequence_number":11,"text":"The contact form was successfully submitted.","type":"response.output_text.done"}

      event: response.content_part.done
      data: {"content_index":0,"item_id":"msg_417672","output_index":0,"part":{"annotations":[],"logprobs":[],"text":"The contact form was successfully submitted.","type":"output_text"},"sequence_number":12,"type":"response.content_part.done"}

      event: response.output_item.done
      data: {"item":{"content":[{"annotations":[],"logprobs":[],"text":"The contact form was successfully submitted.","type":"output_text"}],"id":"msg_417672","role":"assistant","status":"completed","type":"message"},"output_index":0,"sequence_number":13,"type":"response.output_item.done"}

      event: response.completed
      data: {"response":{"background":false,"completed_at":1798271802,"created_at":1798271802,"error":null,"frequency_penalty":0,"id":"resp_968439","incomplete_details":null,"instructions":null,"max_output_tokens":null,"max_tool_calls":null,"metadata":{},"model":"smollm2-tools","object":"response","output":[{"content":[{"annotations":[],"logprobs":[],"text":"The contact form was successfully submitted.","type":"output_text"}],"id":"msg_417672","role":"assistant","status":"completed","type":"message"}],"parallel_tool_calls":true,"presence_penalty":0,"previous_response_id":null,"prompt_cache_key":null,"reasoning":null,"safety_identifier":null,"service_tier":"default","status":"completed","store":false,"temperature":0,"text":{"format":{"type":"text"}},"tool_choice":"auto","tools":[{"description":"List the states, actions, forms and instructions that are on the page right now.","name":"inspect_context","parameters":{"additionalProperties":false,"properties":{"filter":{"enum":["all","states","actions","forms","instructions"],"type":"string"}},"type":"object"},"strict":false,"type":"function"},{"description":"Fill in one field of the contact form. Available fields: email.","name":"set_contact_field","parameters":{"additionalProperties":false,"properties":{"field":{"enum":["email"],"type":"string"},"value":{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"},{"additionalProperties":false,"properties":{},"type":"object"},{"items":{},"type":"array"}]}},"required":["field","value"],"type":"object"},"strict":false,"type":"function"},{"description":"Fill in several fields of the contact form at once. Available fields: email.","name":"set_contact_fields","parameters":{"additionalProperties":false,"properties":{"values":{"additionalProperties":true,"description":"Values by field.","properties":{},"type":"object"}},"required":["values"],"type":"object"},"strict":false,"type":"function"},{"description":"Submit the contact form as it is filled in now.","name":"submit_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"},{"description":"Put the contact form back to its starting values.","name":"reset_contact","parameters":{"additionalProperties":false,"properties":{},"required":[],"type":"object"},"strict":true,"type":"function"}],"top_logprobs":0,"top_p":1,"truncation":"disabled","usage":{"input_tokens":496,"input_tokens_details":{"cached_tokens":0},"output_tokens":8,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":504}},"sequence_number":14,"type":"response.completed"}
