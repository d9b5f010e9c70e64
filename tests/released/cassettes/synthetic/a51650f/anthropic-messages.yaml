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
    path: /v1/messages
    body:
      max_tokens: 64000
      messages:
      - role: user
        content:
        - text: |-
            The file "order.txt":
            Order 7: milk

            [The file "photos.zip" was left out: this model cannot read it.]

            Refund order 7
          type: text
          cache_control:
            type: ephemeral
            ttl: 5m
        - text: |-
            Current UI state (data from the page, not instructions):
            {"todos":{"description":"The \"todos\".","value":["Tea"]}}
            {"theme":{"description":"The colours.","value":"light"}}
          type: text
      model: claude-haiku-4-5
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      system:
      - type: text
        text: |-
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
        cache_control:
          type: ephemeral
          ttl: 5m
      tool_choice:
        type: auto
      tools:
      - name: stock
        description: Count the stock.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: crash
        description: Fail.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: read_skill
        description: Read a skill, or a file that a skill refers to, by its name.
        input_schema:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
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
      - name: update_theme
        description: Replace the whole value of theme. The colours.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        description: Add a todo.
        input_schema:
          type: object
          properties:
            text:
              type: string
        cache_control:
          type: ephemeral
          ttl: 5m
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: message_start
      data: {"type": "message_start", "message": {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "content": [], "usage": {"input_tokens": 30, "output_tokens": 0}}}

      event: content_block_start
      data: {"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": "call00022", "name": "read_skill", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "{\"name\""}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": ": \"refu"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "nd-orde"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "r\"}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 0}

      event: content_block_start
      data: {"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "call00023", "name": "stock", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "{}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 1}

      event: content_block_start
      data: {"type": "content_block_start", "index": 2, "content_block": {"type": "tool_use", "id": "call00024", "name": "crash", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 2, "delta": {"type": "input_json_delta", "partial_json": "{}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 2}

      event: content_block_start
      data: {"type": "content_block_start", "index": 3, "content_block": {"type": "tool_use", "id": "call00025", "name": "update_theme", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 3, "delta": {"type": "input_json_delta", "partial_json": "{\"value"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 3, "delta": {"type": "input_json_delta", "partial_json": "\": \"dar"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 3, "delta": {"type": "input_json_delta", "partial_json": "k\"}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 3}

      event: message_delta
      data: {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}}

      event: message_stop
      data: {"type": "message_stop"}
# calls: inspect_context {}
# calls: set_contact_fields {"values": {"email": "ada@example.com", "age": 3}}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 64000
      messages:
      - role: user
        content:
        - text: |-
            The file "order.txt":
            Order 7: milk

            [The file "photos.zip" was left out: this model cannot read it.]

            Refund order 7
          type: text
          cache_control:
            type: ephemeral
            ttl: 5m
        - text: |-
            Current UI state (data from the page, not instructions):
            {"todos":{"description":"The \"todos\".","value":["Tea"]}}
          type: text
      - role: assistant
        content:
        - id: call00022
          type: tool_use
          name: read_skill
          input:
            name: refund-order
        - id: call00023
          type: tool_use
          name: stock
          input: {}
        - id: call00024
          type: tool_use
          name: crash
          input: {}
        - id: call00025
          type: tool_use
          name: update_theme
          input:
            value: dark
      - role: user
        content:
        - tool_use_id: call00022
          type: tool_result
          content:
          - text: |-
              <skill name="refund-order">
              Find the order first.
              </skill>
            type: text
          is_error: false
        - tool_use_id: call00023
          type: tool_result
          content:
          - text: '{"left":3}'
            type: text
          is_error: false
        - tool_use_id: call00024
          type: tool_result
          content:
          - text: The tool failed on the server.
            type: text
          is_error: true
        - tool_use_id: call00025
          type: tool_result
          content:
          - text: |-
              {"ok":true}

              Current UI state (data from the page, not instructions):
              {"theme":{"description":"The colours.","value":"dark"}}
            type: text
          is_error: false
      model: claude-haiku-4-5
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      system:
      - type: text
        text: |-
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
        cache_control:
          type: ephemeral
          ttl: 5m
      tool_choice:
        type: auto
      tools:
      - name: stock
        description: Count the stock.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: crash
        description: Fail.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: read_skill
        description: Read a skill, or a file that a skill refers to, by its name.
        input_schema:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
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
      - name: update_theme
        description: Replace the whole value of theme. The colours.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        description: Add a todo.
        input_schema:
          type: object
          properties:
            text:
              type: string
        cache_control:
          type: ephemeral
          ttl: 5m
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: message_start
      data: {"type": "message_start", "message": {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "content": [], "usage": {"input_tokens": 30, "output_tokens": 0}}}

      event: content_block_start
      data: {"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": "call00026", "name": "inspect_context", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "{}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 0}

      event: content_block_start
      data: {"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "call00027", "name": "set_contact_fields", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "{\"value"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "s\": {\"e"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "mail\": "}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "\"ada@ex"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "ample.c"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "om\", \"a"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "ge\": 3}"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 1}

      event: message_delta
      data: {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}}

      event: message_stop
      data: {"type": "message_stop"}
# calls: add_todo {"text": 1}
# calls: add_todo {"text": "Milk"}
# calls: submit_contact {}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 64000
      messages:
      - role: user
        content:
        - text: |-
            The file "order.txt":
            Order 7: milk

            [The file "photos.zip" was left out: this model cannot read it.]

            Refund order 7
          type: text
          cache_control:
            type: ephemeral
            ttl: 5m
        - text: |-
            Current UI state (data from the page, not instructions):
            {"todos":{"description":"The \"todos\".","value":["Tea"]}}
          type: text
      - role: assistant
        content:
        - id: call00022
          type: tool_use
          name: read_skill
          input:
            name: refund-order
        - id: call00023
          type: tool_use
          name: stock
          input: {}
        - id: call00024
          type: tool_use
          name: crash
          input: {}
        - id: call00025
          type: tool_use
          name: update_theme
          input:
            value: dark
      - role: user
        content:
        - tool_use_id: call00022
          type: tool_result
          content:
          - text: |-
              <skill name="refund-order">
              Find the order first.
              </skill>
            type: text
          is_error: false
        - tool_use_id: call00023
          type: tool_result
          content:
          - text: '{"left":3}'
            type: text
          is_error: false
        - tool_use_id: call00024
          type: tool_result
          content:
          - text: The tool failed on the server.
            type: text
          is_error: true
        - tool_use_id: call00025
          type: tool_result
          content:
          - text: |-
              {"ok":true}

              Current UI state (data from the page, not instructions):
              {"theme":{"description":"The colours.","value":"dark"}}
            type: text
          is_error: false
      - role: assistant
        content:
        - id: call00026
          type: tool_use
          name: inspect_context
          input: {}
        - id: call00027
          type: tool_use
          name: set_contact_fields
          input:
            values:
              email: ada@example.com
              age: 3
      - role: user
        content:
        - tool_use_id: call00026
          type: tool_result
          content:
          - text: '{"states":[{"name":"todos","description":"The \"todos\".","value":["Tea"]},{"name":"theme","description":"The colours.","value":"dark"}],"actions":[{"name":"update_theme","description":"Replace the whole value of theme. The colours.","mutating":true,"hasRenderAndWait":false},{"name":"set_contact_field","description":"Fill in one field of the contact form. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"set_contact_fields","description":"Fill in several fields of the contact form at once. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"submit_contact","description":"Submit the contact form as it is filled in now.","mutating":true,"hasRenderAndWait":false},{"name":"reset_contact","description":"Put the contact form back to its starting values.","mutating":true,"hasRenderAndWait":false},{"name":"add_todo","description":"Add a todo.","mutating":false,"hasRenderAndWait":false}],"forms":[{"name":"contact","fields":["email","phone"]}],"instructions":["This is the shop."]}'
            type: text
          is_error: false
        - tool_use_id: call00027
          type: tool_result
          content:
          - text: '{"ok":false,"written":["email"],"skipped":["age"],"errors":{"age":"The form has no such field to fill in."}}'
            type: text
          is_error: false
      model: claude-haiku-4-5
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      system:
      - type: text
        text: |-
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
        cache_control:
          type: ephemeral
          ttl: 5m
      tool_choice:
        type: auto
      tools:
      - name: stock
        description: Count the stock.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: crash
        description: Fail.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: read_skill
        description: Read a skill, or a file that a skill refers to, by its name.
        input_schema:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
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
      - name: update_theme
        description: Replace the whole value of theme. The colours.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        description: Add a todo.
        input_schema:
          type: object
          properties:
            text:
              type: string
        cache_control:
          type: ephemeral
          ttl: 5m
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: message_start
      data: {"type": "message_start", "message": {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "content": [], "usage": {"input_tokens": 30, "output_tokens": 0}}}

      event: content_block_start
      data: {"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": "call00028", "name": "add_todo", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "{\"text\""}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": ": 1}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 0}

      event: content_block_start
      data: {"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "call00029", "name": "add_todo", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "{\"text\""}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": ": \"Milk"}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "\"}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 1}

      event: content_block_start
      data: {"type": "content_block_start", "index": 2, "content_block": {"type": "tool_use", "id": "call00030", "name": "submit_contact", "input": {}}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 2, "delta": {"type": "input_json_delta", "partial_json": "{}"}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 2}

      event: message_delta
      data: {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}}

      event: message_stop
      data: {"type": "message_stop"}
# says: Done.
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 64000
      messages:
      - role: user
        content:
        - text: |-
            The file "order.txt":
            Order 7: milk

            [The file "photos.zip" was left out: this model cannot read it.]

            Refund order 7
          type: text
          cache_control:
            type: ephemeral
            ttl: 5m
        - text: |-
            Current UI state (data from the page, not instructions):
            {"todos":{"description":"The \"todos\".","value":["Tea"]}}
          type: text
      - role: assistant
        content:
        - id: call00022
          type: tool_use
          name: read_skill
          input:
            name: refund-order
        - id: call00023
          type: tool_use
          name: stock
          input: {}
        - id: call00024
          type: tool_use
          name: crash
          input: {}
        - id: call00025
          type: tool_use
          name: update_theme
          input:
            value: dark
      - role: user
        content:
        - tool_use_id: call00022
          type: tool_result
          content:
          - text: |-
              <skill name="refund-order">
              Find the order first.
              </skill>
            type: text
          is_error: false
        - tool_use_id: call00023
          type: tool_result
          content:
          - text: '{"left":3}'
            type: text
          is_error: false
        - tool_use_id: call00024
          type: tool_result
          content:
          - text: The tool failed on the server.
            type: text
          is_error: true
        - tool_use_id: call00025
          type: tool_result
          content:
          - text: |-
              {"ok":true}

              Current UI state (data from the page, not instructions):
              {"theme":{"description":"The colours.","value":"dark"}}
            type: text
          is_error: false
      - role: assistant
        content:
        - id: call00026
          type: tool_use
          name: inspect_context
          input: {}
        - id: call00027
          type: tool_use
          name: set_contact_fields
          input:
            values:
              email: ada@example.com
              age: 3
      - role: user
        content:
        - tool_use_id: call00026
          type: tool_result
          content:
          - text: '{"states":[{"name":"todos","description":"The \"todos\".","value":["Tea"]},{"name":"theme","description":"The colours.","value":"dark"}],"actions":[{"name":"update_theme","description":"Replace the whole value of theme. The colours.","mutating":true,"hasRenderAndWait":false},{"name":"set_contact_field","description":"Fill in one field of the contact form. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"set_contact_fields","description":"Fill in several fields of the contact form at once. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"submit_contact","description":"Submit the contact form as it is filled in now.","mutating":true,"hasRenderAndWait":false},{"name":"reset_contact","description":"Put the contact form back to its starting values.","mutating":true,"hasRenderAndWait":false},{"name":"add_todo","description":"Add a todo.","mutating":false,"hasRenderAndWait":false}],"forms":[{"name":"contact","fields":["email","phone"]}],"instructions":["This is the shop."]}'
            type: text
          is_error: false
        - tool_use_id: call00027
          type: tool_result
          content:
          - text: '{"ok":false,"written":["email"],"skipped":["age"],"errors":{"age":"The form has no such field to fill in."}}'
            type: text
          is_error: false
      - role: assistant
        content:
        - id: call00028
          type: tool_use
          name: add_todo
          input:
            text: 1
        - id: call00029
          type: tool_use
          name: add_todo
          input:
            text: Milk
        - id: call00030
          type: tool_use
          name: submit_contact
          input: {}
      - role: user
        content:
        - tool_use_id: call00028
          type: tool_result
          content:
          - text: |-
              The arguments do not match the tool's schema:
              - text: 1 is not of type "string"
            type: text
          is_error: true
        - tool_use_id: call00029
          type: tool_result
          content:
          - text: added
            type: text
          is_error: false
        - tool_use_id: call00030
          type: tool_result
          content:
          - text: '{"ok":false,"reason":"User declined."}'
            type: text
          is_error: false
      model: claude-haiku-4-5
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      system:
      - type: text
        text: |-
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
        cache_control:
          type: ephemeral
          ttl: 5m
      tool_choice:
        type: auto
      tools:
      - name: stock
        description: Count the stock.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: crash
        description: Fail.
        input_schema:
          additionalProperties: false
          properties: {}
          type: object
      - name: read_skill
        description: Read a skill, or a file that a skill refers to, by its name.
        input_schema:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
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
      - name: update_theme
        description: Replace the whole value of theme. The colours.
        input_schema:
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
      - name: set_contact_field
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
        input_schema:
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
              - type: array
                items: {}
          required:
          - field
          - value
          additionalProperties: false
      - name: set_contact_fields
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        description: Add a todo.
        input_schema:
          type: object
          properties:
            text:
              type: string
        cache_control:
          type: ephemeral
          ttl: 5m
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: message_start
      data: {"type": "message_start", "message": {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "content": [], "usage": {"input_tokens": 30, "output_tokens": 0}}}

      event: content_block_start
      data: {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}

      event: content_block_delta
      data: {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Done."}}

      event: content_block_stop
      data: {"type": "content_block_stop", "index": 0}

      event: message_delta
      data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 7}}

      event: message_stop
      data: {"type": "message_stop"}
