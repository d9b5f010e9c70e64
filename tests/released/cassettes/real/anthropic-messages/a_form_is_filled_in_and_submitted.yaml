agentickit_pai_cassette: 1
environment:
  ANTHROPIC_API_KEY: stand-in-for-a-secret
  ANTHROPIC_BASE_URL: http://stand-in.invalid
exchanges:
# calls: set_contact_field {"field":"email","value":"ada@example.com"}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: Set the contact field email to ada@example.com
          type: text
      model: smollm2-tools
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      tool_choice:
        type: auto
      tools:
      - name: inspect_context
        description: List the states, actions, forms and instructions that are on the page right now.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        input_schema:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
          required:
          - values
          additionalProperties: false
      - name: submit_contact
        description: Submit the contact form as it is filled in now.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
      - name: reset_contact
        description: Put the contact form back to its starting values.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        cache_control:
          type: ephemeral
          ttl: 5m
      temperature: 0
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: message_start
      data: {"type":"message_start","message":{"id":"msg_4f06f62e840982ed2037a160","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":295,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"call_sjt6ucj1","name":"set_contact_field","input":{}}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"field\":\"email\",\"value\":\"ada@example.com\"}"}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":327,"output_tokens":43}}

      event: message_stop
      data: {"type":"message_stop"}
# says: The contact form field email was successfully set to ada@example.com.
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: Set the contact field email to ada@example.com
          type: text
      - role: assistant
        content:
        - id: call_sjt6ucj1
          type: tool_use
          name: set_contact_field
          input:
            field: email
            value: ada@example.com
      - role: user
        content:
        - tool_use_id: call_sjt6ucj1
          type: tool_result
          content:
          - text: '{"ok":true,"field":"email"}'
            type: text
          is_error: false
      model: smollm2-tools
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      tool_choice:
        type: auto
      tools:
      - name: inspect_context
        description: List the states, actions, forms and instructions that are on the page right now.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        input_schema:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
          required:
          - values
          additionalProperties: false
      - name: submit_contact
        description: Submit the contact form as it is filled in now.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
      - name: reset_contact
        description: Put the contact form back to its starting values.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        cache_control:
          type: ephemeral
          ttl: 5m
      temperature: 0
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: message_start
      data: {"type":"message_start","message":{"id":"msg_297e518ac9799244cf7de2ac","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":358,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"The"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" contact"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" form"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" field"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" email"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" was"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" successfully"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" set"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" to"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" ad"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"a"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"@"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"example"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"."}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"com"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"."}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":404,"output_tokens":17}}

      event: message_stop
      data: {"type":"message_stop"}
# calls: submit_contact {}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: Set the contact field email to ada@example.com
          type: text
      - role: assistant
        content:
        - id: call_sjt6ucj1
          type: tool_use
          name: set_contact_field
          input:
            field: email
            value: ada@example.com
      - role: user
        content:
        - tool_use_id: call_sjt6ucj1
          type: tool_result
          content:
          - text: '{"ok":true,"field":"email"}'
            type: text
          is_error: false
      - role: assistant
        content:
        - text: The contact form field email was successfully set to ada@example.com.
          type: text
      - role: user
        content:
        - text: Call the submit_contact function.
          type: text
      model: smollm2-tools
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      tool_choice:
        type: auto
      tools:
      - name: inspect_context
        description: List the states, actions, forms and instructions that are on the page right now.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        input_schema:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
          required:
          - values
          additionalProperties: false
      - name: submit_contact
        description: Submit the contact form as it is filled in now.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
      - name: reset_contact
        description: Put the contact form back to its starting values.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        cache_control:
          type: ephemeral
          ttl: 5m
      temperature: 0
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: message_start
      data: {"type":"message_start","message":{"id":"msg_1870929b791a2aeb7d006939","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":387,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"call_k9x9h172","name":"submit_contact","input":{}}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{}"}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":438,"output_tokens":27}}

      event: message_stop
      data: {"type":"message_stop"}
# says: The contact form was successfully submitted.
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: Set the contact field email to ada@example.com
          type: text
      - role: assistant
        content:
        - id: call_sjt6ucj1
          type: tool_use
          name: set_contact_field
          input:
            field: email
            value: ada@example.com
      - role: user
        content:
        - tool_use_id: call_sjt6ucj1
          type: tool_result
          content:
          - text: '{"ok":true,"field":"email"}'
            type: text
          is_error: false
      - role: assistant
        content:
        - text: The contact form field email was successfully set to ada@example.com.
          type: text
      - role: user
        content:
        - text: Call the submit_contact function.
          type: text
      - role: assistant
        content:
        - id: call_k9x9h172
          type: tool_use
          name: submit_contact
          input: {}
      - role: user
        content:
        - tool_use_id: call_k9x9h172
          type: tool_result
          content:
          - text: '{"success":true}'
            type: text
          is_error: false
      model: smollm2-tools
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      tool_choice:
        type: auto
      tools:
      - name: inspect_context
        description: List the states, actions, forms and instructions that are on the page right now.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email.'
        input_schema:
          type: object
          properties:
            values:
              type: object
              description: Values by field.
              additionalProperties: true
          required:
          - values
          additionalProperties: false
      - name: submit_contact
        description: Submit the contact form as it is filled in now.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
      - name: reset_contact
        description: Put the contact form back to its starting values.
        input_schema:
          type: object
          properties: {}
          required: []
          additionalProperties: false
        cache_control:
          type: ephemeral
          ttl: 5m
      temperature: 0
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      event: message_start
      data: {"type":"message_start","message":{"id":"msg_e4332a085de022ba78c64f41","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":436,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"The"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" contact"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" form"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" was"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" successfully"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" submitted"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"."}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":496,"output_tokens":8}}

      event: message_stop
      data: {"type":"message_stop"}
