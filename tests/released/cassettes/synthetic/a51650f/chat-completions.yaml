agentickit_pai_cassette: 1
environment:
  ANTHROPIC_API_KEY: stand-in-for-a-secret
  ANTHROPIC_BASE_URL: http://stand-in.invalid
  GOOGLE_API_KEY: stand-in-for-a-secret
  GOOGLE_GEMINI_BASE_URL: http://stand-in.invalid
  OPENAI_API_KEY: stand-in-for-a-secret
  OPENAI_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: read_skill {"name": "refund-order"}
# calls: stock {}
# calls: crash {}
# calls: update_theme {"value": "dark"}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: local
      stream: true
      messages:
      - role: system
        content: |-
          Be brief.

          Be kind.

          <skills>
          Before a task that a skill covers, call read_skill with its name, unless you already have its text.
          - refund-order: Refund an order.
          </skills>

          <skill name="refund-order">
          Find the order first.
          </skill>

          This is the shop.
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
          {"theme":{"description":"The colours.","value":"light"}}
      stream_options:
        include_usage: true
      tool_choice: auto
      tools:
      - type: function
        function:
          name: stock
          description: Count the stock.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: crash
          description: Fail.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: read_skill
          description: Read a skill, or a file that a skill refers to, by its name.
          parameters:
            additionalProperties: false
            properties:
              name:
                type: string
            required:
            - name
            type: object
          strict: true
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
          name: update_theme
          description: Replace the whole value of theme. The colours.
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
          strict: true
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email, phone.'
          parameters:
            type: object
            properties:
              field:
                type: string
                enum:
                - email
                - phone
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
          description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
          strict: true
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
          strict: true
      - type: function
        function:
          name: add_todo
          description: Add a todo.
          parameters:
            type: object
            properties:
              text:
                type: string
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "id": "call00004", "type": "function", "function": {"name": "read_skill", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": "{\"name\""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": ": \"refu"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": "nd-orde"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": "r\"}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "id": "call00005", "type": "function", "function": {"name": "stock", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "{}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 2, "id": "call00006", "type": "function", "function": {"name": "crash", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 2, "function": {"arguments": "{}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 3, "id": "call00007", "type": "function", "function": {"name": "update_theme", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 3, "function": {"arguments": "{\"value"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 3, "function": {"arguments": "\": \"dar"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 3, "function": {"arguments": "k\"}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}}

      data: [DONE]
# calls: inspect_context {}
# calls: set_contact_fields {"values": {"email": "ada@example.com", "age": 3}}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: local
      stream: true
      messages:
      - role: system
        content: |-
          Be brief.

          Be kind.

          <skills>
          Before a task that a skill covers, call read_skill with its name, unless you already have its text.
          - refund-order: Refund an order.
          </skills>

          <skill name="refund-order">
          Find the order first.
          </skill>

          This is the shop.
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
      - role: assistant
        content: null
        tool_calls:
        - id: call00004
          type: function
          function:
            name: read_skill
            arguments: '{"name":"refund-order"}'
        - id: call00005
          type: function
          function:
            name: stock
            arguments: '{}'
        - id: call00006
          type: function
          function:
            name: crash
            arguments: '{}'
        - id: call00007
          type: function
          function:
            name: update_theme
            arguments: '{"value":"dark"}'
      - role: tool
        tool_call_id: call00004
        content: |-
          <skill name="refund-order">
          Find the order first.
          </skill>
      - role: tool
        tool_call_id: call00005
        content: '{"left":3}'
      - role: tool
        tool_call_id: call00006
        content: '{"error":"The tool failed on the server."}'
      - role: tool
        tool_call_id: call00007
        content: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colours.","value":"dark"}}
      stream_options:
        include_usage: true
      tool_choice: auto
      tools:
      - type: function
        function:
          name: stock
          description: Count the stock.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: crash
          description: Fail.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: read_skill
          description: Read a skill, or a file that a skill refers to, by its name.
          parameters:
            additionalProperties: false
            properties:
              name:
                type: string
            required:
            - name
            type: object
          strict: true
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
          name: update_theme
          description: Replace the whole value of theme. The colours.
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
          strict: true
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email, phone.'
          parameters:
            type: object
            properties:
              field:
                type: string
                enum:
                - email
                - phone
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
          description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
          strict: true
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
          strict: true
      - type: function
        function:
          name: add_todo
          description: Add a todo.
          parameters:
            type: object
            properties:
              text:
                type: string
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "id": "call00008", "type": "function", "function": {"name": "inspect_context", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": "{}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "id": "call00009", "type": "function", "function": {"name": "set_contact_fields", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "{\"value"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "s\": {\"e"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "mail\": "}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "\"ada@ex"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "ample.c"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "om\", \"a"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "ge\": 3}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}}

      data: [DONE]
# calls: add_todo {"text": 1}
# calls: add_todo {"text": "Milk"}
# calls: submit_contact {}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: local
      stream: true
      messages:
      - role: system
        content: |-
          Be brief.

          Be kind.

          <skills>
          Before a task that a skill covers, call read_skill with its name, unless you already have its text.
          - refund-order: Refund an order.
          </skills>

          <skill name="refund-order">
          Find the order first.
          </skill>

          This is the shop.
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
      - role: assistant
        content: null
        tool_calls:
        - id: call00004
          type: function
          function:
            name: read_skill
            arguments: '{"name":"refund-order"}'
        - id: call00005
          type: function
          function:
            name: stock
            arguments: '{}'
        - id: call00006
          type: function
          function:
            name: crash
            arguments: '{}'
        - id: call00007
          type: function
          function:
            name: update_theme
            arguments: '{"value":"dark"}'
      - role: tool
        tool_call_id: call00004
        content: |-
          <skill name="refund-order">
          Find the order first.
          </skill>
      - role: tool
        tool_call_id: call00005
        content: '{"left":3}'
      - role: tool
        tool_call_id: call00006
        content: '{"error":"The tool failed on the server."}'
      - role: tool
        tool_call_id: call00007
        content: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colours.","value":"dark"}}
      - role: assistant
        content: null
        tool_calls:
        - id: call00008
          type: function
          function:
            name: inspect_context
            arguments: '{}'
        - id: call00009
          type: function
          function:
            name: set_contact_fields
            arguments: '{"values":{"email":"ada@example.com","age":3}}'
      - role: tool
        tool_call_id: call00008
        content: '{"states":[{"name":"todos","description":"The \"todos\".","value":["Tea"]},{"name":"theme","description":"The colours.","value":"dark"}],"actions":[{"name":"update_theme","description":"Replace the whole value of theme. The colours.","mutating":true,"hasRenderAndWait":false},{"name":"set_contact_field","description":"Fill in one field of the contact form. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"set_contact_fields","description":"Fill in several fields of the contact form at once. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"submit_contact","description":"Submit the contact form as it is filled in now.","mutating":true,"hasRenderAndWait":false},{"name":"reset_contact","description":"Put the contact form back to its starting values.","mutating":true,"hasRenderAndWait":false},{"name":"add_todo","description":"Add a todo.","mutating":false,"hasRenderAndWait":false}],"forms":[{"name":"contact","fields":["email","phone"]}],"instructions":["This is the shop."]}'
      - role: tool
        tool_call_id: call00009
        content: '{"ok":false,"written":["email"],"skipped":["age"],"errors":{"age":"The form has no such field to fill in."}}'
      stream_options:
        include_usage: true
      tool_choice: auto
      tools:
      - type: function
        function:
          name: stock
          description: Count the stock.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: crash
          description: Fail.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: read_skill
          description: Read a skill, or a file that a skill refers to, by its name.
          parameters:
            additionalProperties: false
            properties:
              name:
                type: string
            required:
            - name
            type: object
          strict: true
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
          name: update_theme
          description: Replace the whole value of theme. The colours.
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
          strict: true
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email, phone.'
          parameters:
            type: object
            properties:
              field:
                type: string
                enum:
                - email
                - phone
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
          description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
          strict: true
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
          strict: true
      - type: function
        function:
          name: add_todo
          description: Add a todo.
          parameters:
            type: object
            properties:
              text:
                type: string
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "id": "call00010", "type": "function", "function": {"name": "add_todo", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": "{\"text\""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": {"arguments": ": 1}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "id": "call00011", "type": "function", "function": {"name": "add_todo", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "{\"text\""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": ": \"Milk"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 1, "function": {"arguments": "\"}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 2, "id": "call00012", "type": "function", "function": {"name": "submit_contact", "arguments": ""}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"tool_calls": [{"index": 2, "function": {"arguments": "{}"}}]}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}}

      data: [DONE]
# says: Done.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: local
      stream: true
      messages:
      - role: system
        content: |-
          Be brief.

          Be kind.

          <skills>
          Before a task that a skill covers, call read_skill with its name, unless you already have its text.
          - refund-order: Refund an order.
          </skills>

          <skill name="refund-order">
          Find the order first.
          </skill>

          This is the shop.
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
      - role: assistant
        content: null
        tool_calls:
        - id: call00004
          type: function
          function:
            name: read_skill
            arguments: '{"name":"refund-order"}'
        - id: call00005
          type: function
          function:
            name: stock
            arguments: '{}'
        - id: call00006
          type: function
          function:
            name: crash
            arguments: '{}'
        - id: call00007
          type: function
          function:
            name: update_theme
            arguments: '{"value":"dark"}'
      - role: tool
        tool_call_id: call00004
        content: |-
          <skill name="refund-order">
          Find the order first.
          </skill>
      - role: tool
        tool_call_id: call00005
        content: '{"left":3}'
      - role: tool
        tool_call_id: call00006
        content: '{"error":"The tool failed on the server."}'
      - role: tool
        tool_call_id: call00007
        content: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colours.","value":"dark"}}
      - role: assistant
        content: null
        tool_calls:
        - id: call00008
          type: function
          function:
            name: inspect_context
            arguments: '{}'
        - id: call00009
          type: function
          function:
            name: set_contact_fields
            arguments: '{"values":{"email":"ada@example.com","age":3}}'
      - role: tool
        tool_call_id: call00008
        content: '{"states":[{"name":"todos","description":"The \"todos\".","value":["Tea"]},{"name":"theme","description":"The colours.","value":"dark"}],"actions":[{"name":"update_theme","description":"Replace the whole value of theme. The colours.","mutating":true,"hasRenderAndWait":false},{"name":"set_contact_field","description":"Fill in one field of the contact form. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"set_contact_fields","description":"Fill in several fields of the contact form at once. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"submit_contact","description":"Submit the contact form as it is filled in now.","mutating":true,"hasRenderAndWait":false},{"name":"reset_contact","description":"Put the contact form back to its starting values.","mutating":true,"hasRenderAndWait":false},{"name":"add_todo","description":"Add a todo.","mutating":false,"hasRenderAndWait":false}],"forms":[{"name":"contact","fields":["email","phone"]}],"instructions":["This is the shop."]}'
      - role: tool
        tool_call_id: call00009
        content: '{"ok":false,"written":["email"],"skipped":["age"],"errors":{"age":"The form has no such field to fill in."}}'
      - role: assistant
        content: null
        tool_calls:
        - id: call00010
          type: function
          function:
            name: add_todo
            arguments: '{"text":1}'
        - id: call00011
          type: function
          function:
            name: add_todo
            arguments: '{"text":"Milk"}'
        - id: call00012
          type: function
          function:
            name: submit_contact
            arguments: '{}'
      - role: tool
        tool_call_id: call00010
        content: '{"error":"The arguments do not match the tool''s schema:\n- text: 1 is not of type \"string\""}'
      - role: tool
        tool_call_id: call00011
        content: added
      - role: tool
        tool_call_id: call00012
        content: '{"ok":false,"reason":"User declined."}'
      stream_options:
        include_usage: true
      tool_choice: auto
      tools:
      - type: function
        function:
          name: stock
          description: Count the stock.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: crash
          description: Fail.
          parameters:
            additionalProperties: false
            properties: {}
            type: object
      - type: function
        function:
          name: read_skill
          description: Read a skill, or a file that a skill refers to, by its name.
          parameters:
            additionalProperties: false
            properties:
              name:
                type: string
            required:
            - name
            type: object
          strict: true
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
          name: update_theme
          description: Replace the whole value of theme. The colours.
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
          strict: true
      - type: function
        function:
          name: set_contact_field
          description: 'Fill in one field of the contact form. Available fields: email, phone.'
          parameters:
            type: object
            properties:
              field:
                type: string
                enum:
                - email
                - phone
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
          description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
          strict: true
      - type: function
        function:
          name: reset_contact
          description: Put the contact form back to its starting values.
          parameters:
            type: object
            properties: {}
            required: []
            additionalProperties: false
          strict: true
      - type: function
        function:
          name: add_todo
          description: Add a todo.
          parameters:
            type: object
            properties:
              text:
                type: string
            additionalProperties: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {"content": "Done."}, "finish_reason": null}]}

      data: {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "local", "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}}

      data: [DONE]
