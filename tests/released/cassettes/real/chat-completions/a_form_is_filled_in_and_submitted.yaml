agentickit_pai_cassette: 1
environment:
  OLLAMA_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: set_contact_field {"field":"email","value":"ada@example.com"}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: Set the contact field email to ada@example.com
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: inspect_context
          description: List the states, actions, forms and instructions that are on the page right now.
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
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email.'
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
      - type: function
        function:
          name: set_contact_fields
          description: 'Fill in several fields of the contact form at once. Available fields: email.'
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
      - type: function
        function:
          name: submit_contact
          description: Submit the contact form as it is filled in now.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-787","object":"chat.completion.chunk","created":1798271509,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_ubykj4b2","index":0,"type":"function","function":{"name":"set_contact_field","arguments":"{\"field\":\"email\",\"value\":\"ada@example.com\"}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-787","object":"chat.completion.chunk","created":1798271510,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-787","object":"chat.completion.chunk","created":1798271510,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":327,"completion_tokens":43,"total_tokens":370}}

      data: [DONE]
# says: The contact form field email was successfully set to ada@example.com.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: Set the contact field email to ada@example.com
      - role: assistant
        content: null
        tool_calls:
        - id: call_ubykj4b2
          type: function
          function:
            name: set_contact_field
            arguments: '{"field":"email","value":"ada@example.com"}'
      - role: tool
        tool_call_id: call_ubykj4b2
        content: '{"ok":true,"field":"email"}'
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: inspect_context
          description: List the states, actions, forms and instructions that are on the page right now.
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
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email.'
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
      - type: function
        function:
          name: set_contact_fields
          description: 'Fill in several fields of the contact form at once. Available fields: email.'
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
      - type: function
        function:
          name: submit_contact
          description: Submit the contact form as it is filled in now.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271526,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"The"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271526,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" contact"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" form"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" field"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" email"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" was"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" successfully"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" set"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" ad"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"a"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"@"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"example"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271527,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"com"},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271528,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271528,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-862","object":"chat.completion.chunk","created":1798271528,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":404,"completion_tokens":17,"total_tokens":421}}

      data: [DONE]
# calls: submit_contact {}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: Set the contact field email to ada@example.com
      - role: assistant
        content: null
        tool_calls:
        - id: call_ubykj4b2
          type: function
          function:
            name: set_contact_field
            arguments: '{"field":"email","value":"ada@example.com"}'
      - role: tool
        tool_call_id: call_ubykj4b2
        content: '{"ok":true,"field":"email"}'
      - role: assistant
        content: The contact form field email was successfully set to ada@example.com.
      - role: user
        content: Call the submit_contact function.
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: inspect_context
          description: List the states, actions, forms and instructions that are on the page right now.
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
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email.'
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
      - type: function
        function:
          name: set_contact_fields
          description: 'Fill in several fields of the contact form at once. Available fields: email.'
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
      - type: function
        function:
          name: submit_contact
          description: Submit the contact form as it is filled in now.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-111","object":"chat.completion.chunk","created":1798271550,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_xm6rmzlo","index":0,"type":"function","function":{"name":"submit_contact","arguments":"{}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-111","object":"chat.completion.chunk","created":1798271550,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-111","object":"chat.completion.chunk","created":1798271550,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":438,"completion_tokens":27,"total_tokens":465}}

      data: [DONE]
# says: The contact form was successfully submitted.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: Set the contact field email to ada@example.com
      - role: assistant
        content: null
        tool_calls:
        - id: call_ubykj4b2
          type: function
          function:
            name: set_contact_field
            arguments: '{"field":"email","value":"ada@example.com"}'
      - role: tool
        tool_call_id: call_ubykj4b2
        content: '{"ok":true,"field":"email"}'
      - role: assistant
        content: The contact form field email was successfully set to ada@example.com.
      - role: user
        content: Call the submit_contact function.
      - role: assistant
        content: null
        tool_calls:
        - id: call_xm6rmzlo
          type: function
          function:
            name: submit_contact
            arguments: '{}'
      - role: tool
        tool_call_id: call_xm6rmzlo
        content: '{"success":true}'
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: inspect_context
          description: List the states, actions, forms and instructions that are on the page right now.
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
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email.'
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
      - type: function
        function:
          name: set_contact_fields
          description: 'Fill in several fields of the contact form at once. Available fields: email.'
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
      - type: function
        function:
          name: submit_contact
          description: Submit the contact form as it is filled in now.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271568,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"The"},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" contact"},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" form"},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" was"},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" successfully"},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" submitted"},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-430","object":"chat.completion.chunk","created":1798271569,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":496,"completion_tokens":8,"total_tokens":504}}

      data: [DONE]
