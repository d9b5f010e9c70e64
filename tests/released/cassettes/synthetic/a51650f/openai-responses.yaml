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
    path: /v1/responses
    body:
      model: local
      stream: true
      input:
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
          {"theme":{"description":"The colours.","value":"light"}}
      instructions: |-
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
      tool_choice: auto
      tools:
      - name: stock
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Count the stock.
        strict: false
      - name: crash
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Fail.
        strict: false
      - name: read_skill
        parameters:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
        type: function
        description: Read a skill, or a file that a skill refers to, by its name.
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
        description: Replace the whole value of theme. The colours.
        strict: true
      - name: set_contact_field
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
        type: function
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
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
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        parameters:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
        type: function
        description: Add a todo.
        strict: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: response.created
      data: {"type": "response.created", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "in_progress"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 0, "item": {"type": "function_call", "id": "fc_call00013", "call_id": "call00013", "name": "read_skill", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00013", "output_index": 0, "delta": "{\"name\""}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00013", "output_index": 0, "delta": ": \"refu"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00013", "output_index": 0, "delta": "nd-orde"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00013", "output_index": 0, "delta": "r\"}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 0, "item": {"type": "function_call", "id": "fc_call00013", "call_id": "call00013", "name": "read_skill", "arguments": "{\"name\": \"refund-order\"}"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 1, "item": {"type": "function_call", "id": "fc_call00014", "call_id": "call00014", "name": "stock", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00014", "output_index": 1, "delta": "{}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 1, "item": {"type": "function_call", "id": "fc_call00014", "call_id": "call00014", "name": "stock", "arguments": "{}"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 2, "item": {"type": "function_call", "id": "fc_call00015", "call_id": "call00015", "name": "crash", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00015", "output_index": 2, "delta": "{}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 2, "item": {"type": "function_call", "id": "fc_call00015", "call_id": "call00015", "name": "crash", "arguments": "{}"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 3, "item": {"type": "function_call", "id": "fc_call00016", "call_id": "call00016", "name": "update_theme", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00016", "output_index": 3, "delta": "{\"value"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00016", "output_index": 3, "delta": "\": \"dar"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00016", "output_index": 3, "delta": "k\"}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 3, "item": {"type": "function_call", "id": "fc_call00016", "call_id": "call00016", "name": "update_theme", "arguments": "{\"value\": \"dark\"}"}}

      event: response.completed
      data: {"type": "response.completed", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [{"type": "function_call", "id": "fc_call00013", "call_id": "call00013", "name": "read_skill", "arguments": "{\"name\": \"refund-order\"}"}, {"type": "function_call", "id": "fc_call00014", "call_id": "call00014", "name": "stock", "arguments": "{}"}, {"type": "function_call", "id": "fc_call00015", "call_id": "call00015", "name": "crash", "arguments": "{}"}, {"type": "function_call", "id": "fc_call00016", "call_id": "call00016", "name": "update_theme", "arguments": "{\"value\": \"dark\"}"}], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "completed", "usage": {"input_tokens": 30, "output_tokens": 7, "total_tokens": 37, "input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}}}
# calls: inspect_context {}
# calls: set_contact_fields {"values": {"email": "ada@example.com", "age": 3}}
- request:
    method: POST
    path: /v1/responses
    body:
      model: local
      stream: true
      input:
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
      - name: read_skill
        arguments: '{"name":"refund-order"}'
        call_id: call00013
        type: function_call
      - name: stock
        arguments: '{}'
        call_id: call00014
        type: function_call
      - name: crash
        arguments: '{}'
        call_id: call00015
        type: function_call
      - name: update_theme
        arguments: '{"value":"dark"}'
        call_id: call00016
        type: function_call
      - type: function_call_output
        call_id: call00013
        output: |-
          <skill name="refund-order">
          Find the order first.
          </skill>
      - type: function_call_output
        call_id: call00014
        output: '{"left":3}'
      - type: function_call_output
        call_id: call00015
        output: '{"error":"The tool failed on the server."}'
      - type: function_call_output
        call_id: call00016
        output: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colours.","value":"dark"}}
      instructions: |-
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
      tool_choice: auto
      tools:
      - name: stock
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Count the stock.
        strict: false
      - name: crash
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Fail.
        strict: false
      - name: read_skill
        parameters:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
        type: function
        description: Read a skill, or a file that a skill refers to, by its name.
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
        description: Replace the whole value of theme. The colours.
        strict: true
      - name: set_contact_field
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
        type: function
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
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
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        parameters:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
        type: function
        description: Add a todo.
        strict: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: response.created
      data: {"type": "response.created", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "in_progress"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 0, "item": {"type": "function_call", "id": "fc_call00017", "call_id": "call00017", "name": "inspect_context", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00017", "output_index": 0, "delta": "{}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 0, "item": {"type": "function_call", "id": "fc_call00017", "call_id": "call00017", "name": "inspect_context", "arguments": "{}"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 1, "item": {"type": "function_call", "id": "fc_call00018", "call_id": "call00018", "name": "set_contact_fields", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "{\"value"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "s\": {\"e"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "mail\": "}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "\"ada@ex"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "ample.c"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "om\", \"a"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "ge\": 3}"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00018", "output_index": 1, "delta": "}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 1, "item": {"type": "function_call", "id": "fc_call00018", "call_id": "call00018", "name": "set_contact_fields", "arguments": "{\"values\": {\"email\": \"ada@example.com\", \"age\": 3}}"}}

      event: response.completed
      data: {"type": "response.completed", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [{"type": "function_call", "id": "fc_call00017", "call_id": "call00017", "name": "inspect_context", "arguments": "{}"}, {"type": "function_call", "id": "fc_call00018", "call_id": "call00018", "name": "set_contact_fields", "arguments": "{\"values\": {\"email\": \"ada@example.com\", \"age\": 3}}"}], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "completed", "usage": {"input_tokens": 30, "output_tokens": 7, "total_tokens": 37, "input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}}}
# calls: add_todo {"text": 1}
# calls: add_todo {"text": "Milk"}
# calls: submit_contact {}
- request:
    method: POST
    path: /v1/responses
    body:
      model: local
      stream: true
      input:
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
      - name: read_skill
        arguments: '{"name":"refund-order"}'
        call_id: call00013
        type: function_call
      - name: stock
        arguments: '{}'
        call_id: call00014
        type: function_call
      - name: crash
        arguments: '{}'
        call_id: call00015
        type: function_call
      - name: update_theme
        arguments: '{"value":"dark"}'
        call_id: call00016
        type: function_call
      - type: function_call_output
        call_id: call00013
        output: |-
          <skill name="refund-order">
          Find the order first.
          </skill>
      - type: function_call_output
        call_id: call00014
        output: '{"left":3}'
      - type: function_call_output
        call_id: call00015
        output: '{"error":"The tool failed on the server."}'
      - type: function_call_output
        call_id: call00016
        output: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colours.","value":"dark"}}
      - name: inspect_context
        arguments: '{}'
        call_id: call00017
        type: function_call
      - name: set_contact_fields
        arguments: '{"values":{"email":"ada@example.com","age":3}}'
        call_id: call00018
        type: function_call
      - type: function_call_output
        call_id: call00017
        output: '{"states":[{"name":"todos","description":"The \"todos\".","value":["Tea"]},{"name":"theme","description":"The colours.","value":"dark"}],"actions":[{"name":"update_theme","description":"Replace the whole value of theme. The colours.","mutating":true,"hasRenderAndWait":false},{"name":"set_contact_field","description":"Fill in one field of the contact form. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"set_contact_fields","description":"Fill in several fields of the contact form at once. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"submit_contact","description":"Submit the contact form as it is filled in now.","mutating":true,"hasRenderAndWait":false},{"name":"reset_contact","description":"Put the contact form back to its starting values.","mutating":true,"hasRenderAndWait":false},{"name":"add_todo","description":"Add a todo.","mutating":false,"hasRenderAndWait":false}],"forms":[{"name":"contact","fields":["email","phone"]}],"instructions":["This is the shop."]}'
      - type: function_call_output
        call_id: call00018
        output: '{"ok":false,"written":["email"],"skipped":["age"],"errors":{"age":"The form has no such field to fill in."}}'
      instructions: |-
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
      tool_choice: auto
      tools:
      - name: stock
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Count the stock.
        strict: false
      - name: crash
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Fail.
        strict: false
      - name: read_skill
        parameters:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
        type: function
        description: Read a skill, or a file that a skill refers to, by its name.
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
        description: Replace the whole value of theme. The colours.
        strict: true
      - name: set_contact_field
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
        type: function
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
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
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        parameters:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
        type: function
        description: Add a todo.
        strict: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: response.created
      data: {"type": "response.created", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "in_progress"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 0, "item": {"type": "function_call", "id": "fc_call00019", "call_id": "call00019", "name": "add_todo", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00019", "output_index": 0, "delta": "{\"text\""}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00019", "output_index": 0, "delta": ": 1}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 0, "item": {"type": "function_call", "id": "fc_call00019", "call_id": "call00019", "name": "add_todo", "arguments": "{\"text\": 1}"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 1, "item": {"type": "function_call", "id": "fc_call00020", "call_id": "call00020", "name": "add_todo", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00020", "output_index": 1, "delta": "{\"text\""}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00020", "output_index": 1, "delta": ": \"Milk"}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00020", "output_index": 1, "delta": "\"}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 1, "item": {"type": "function_call", "id": "fc_call00020", "call_id": "call00020", "name": "add_todo", "arguments": "{\"text\": \"Milk\"}"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 2, "item": {"type": "function_call", "id": "fc_call00021", "call_id": "call00021", "name": "submit_contact", "arguments": ""}}

      event: response.function_call_arguments.delta
      data: {"type": "response.function_call_arguments.delta", "item_id": "fc_call00021", "output_index": 2, "delta": "{}"}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 2, "item": {"type": "function_call", "id": "fc_call00021", "call_id": "call00021", "name": "submit_contact", "arguments": "{}"}}

      event: response.completed
      data: {"type": "response.completed", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [{"type": "function_call", "id": "fc_call00019", "call_id": "call00019", "name": "add_todo", "arguments": "{\"text\": 1}"}, {"type": "function_call", "id": "fc_call00020", "call_id": "call00020", "name": "add_todo", "arguments": "{\"text\": \"Milk\"}"}, {"type": "function_call", "id": "fc_call00021", "call_id": "call00021", "name": "submit_contact", "arguments": "{}"}], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "completed", "usage": {"input_tokens": 30, "output_tokens": 7, "total_tokens": 37, "input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}}}
# says: Done.
- request:
    method: POST
    path: /v1/responses
    body:
      model: local
      stream: true
      input:
      - role: user
        content: |-
          The file "order.txt":
          Order 7: milk

          [The file "photos.zip" was left out: this model cannot read it.]

          Refund order 7

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The \"todos\".","value":["Tea"]}}
      - name: read_skill
        arguments: '{"name":"refund-order"}'
        call_id: call00013
        type: function_call
      - name: stock
        arguments: '{}'
        call_id: call00014
        type: function_call
      - name: crash
        arguments: '{}'
        call_id: call00015
        type: function_call
      - name: update_theme
        arguments: '{"value":"dark"}'
        call_id: call00016
        type: function_call
      - type: function_call_output
        call_id: call00013
        output: |-
          <skill name="refund-order">
          Find the order first.
          </skill>
      - type: function_call_output
        call_id: call00014
        output: '{"left":3}'
      - type: function_call_output
        call_id: call00015
        output: '{"error":"The tool failed on the server."}'
      - type: function_call_output
        call_id: call00016
        output: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colours.","value":"dark"}}
      - name: inspect_context
        arguments: '{}'
        call_id: call00017
        type: function_call
      - name: set_contact_fields
        arguments: '{"values":{"email":"ada@example.com","age":3}}'
        call_id: call00018
        type: function_call
      - type: function_call_output
        call_id: call00017
        output: '{"states":[{"name":"todos","description":"The \"todos\".","value":["Tea"]},{"name":"theme","description":"The colours.","value":"dark"}],"actions":[{"name":"update_theme","description":"Replace the whole value of theme. The colours.","mutating":true,"hasRenderAndWait":false},{"name":"set_contact_field","description":"Fill in one field of the contact form. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"set_contact_fields","description":"Fill in several fields of the contact form at once. Available fields: email, phone.","mutating":false,"hasRenderAndWait":false},{"name":"submit_contact","description":"Submit the contact form as it is filled in now.","mutating":true,"hasRenderAndWait":false},{"name":"reset_contact","description":"Put the contact form back to its starting values.","mutating":true,"hasRenderAndWait":false},{"name":"add_todo","description":"Add a todo.","mutating":false,"hasRenderAndWait":false}],"forms":[{"name":"contact","fields":["email","phone"]}],"instructions":["This is the shop."]}'
      - type: function_call_output
        call_id: call00018
        output: '{"ok":false,"written":["email"],"skipped":["age"],"errors":{"age":"The form has no such field to fill in."}}'
      - name: add_todo
        arguments: '{"text":1}'
        call_id: call00019
        type: function_call
      - name: add_todo
        arguments: '{"text":"Milk"}'
        call_id: call00020
        type: function_call
      - name: submit_contact
        arguments: '{}'
        call_id: call00021
        type: function_call
      - type: function_call_output
        call_id: call00019
        output: '{"error":"The arguments do not match the tool''s schema:\n- text: 1 is not of type \"string\""}'
      - type: function_call_output
        call_id: call00020
        output: added
      - type: function_call_output
        call_id: call00021
        output: '{"ok":false,"reason":"User declined."}'
      instructions: |-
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
      tool_choice: auto
      tools:
      - name: stock
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Count the stock.
        strict: false
      - name: crash
        parameters:
          additionalProperties: false
          properties: {}
          type: object
        type: function
        description: Fail.
        strict: false
      - name: read_skill
        parameters:
          additionalProperties: false
          properties:
            name:
              type: string
          required:
          - name
          type: object
        type: function
        description: Read a skill, or a file that a skill refers to, by its name.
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
        description: Replace the whole value of theme. The colours.
        strict: true
      - name: set_contact_field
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
        type: function
        description: 'Fill in one field of the contact form. Available fields: email, phone.'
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
        description: 'Fill in several fields of the contact form at once. Available fields: email, phone.'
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
      - name: add_todo
        parameters:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
        type: function
        description: Add a todo.
        strict: false
  response:
    status: 200
    headers:
      content-type: text/event-stream; charset=utf-8
    body: |
      event: response.created
      data: {"type": "response.created", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "in_progress"}}

      event: response.output_item.added
      data: {"type": "response.output_item.added", "output_index": 0, "item": {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": []}}

      event: response.output_text.delta
      data: {"type": "response.output_text.delta", "item_id": "msg_1", "output_index": 0, "content_index": 0, "delta": "Done.", "logprobs": []}

      event: response.output_item.done
      data: {"type": "response.output_item.done", "output_index": 0, "item": {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Done.", "annotations": []}]}}

      event: response.completed
      data: {"type": "response.completed", "response": {"id": "resp_1", "object": "response", "created_at": 1, "model": "local", "output": [{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "Done.", "annotations": []}]}], "parallel_tool_calls": true, "tool_choice": "auto", "tools": [], "status": "completed", "usage": {"input_tokens": 30, "output_tokens": 7, "total_tokens": 37, "input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}}}
