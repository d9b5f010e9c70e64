agentickit_pai_cassette: 1
environment:
  ANTHROPIC_API_KEY: stand-in-for-a-secret
  ANTHROPIC_BASE_URL: http://stand-in.invalid
exchanges:
# calls: delete_todo {"text":"buy milk"}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: 'Delete the todo: buy milk'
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
      - name: delete_todo
        description: Delete a todo.
        input_schema:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
          required:
          - text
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
      data: {"type":"message_start","message":{"id":"msg_b142ed53f511c7d5fa222603","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":100,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"call_iguo6mzg","name":"delete_todo","input":{}}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"text\":\"buy milk\"}"}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":185,"output_tokens":33}}

      event: message_stop
      data: {"type":"message_stop"}
# says: The delete todo request was unsuccessful due to a user decline.
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: 'Delete the todo: buy milk'
          type: text
      - role: assistant
        content:
        - id: call_iguo6mzg
          type: tool_use
          name: delete_todo
          input:
            text: buy milk
      - role: user
        content:
        - tool_use_id: call_iguo6mzg
          type: tool_result
          content:
          - text: '{"ok":false,"reason":"User declined."}'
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
      - name: delete_todo
        description: Delete a todo.
        input_schema:
          type: object
          properties:
            text:
              type: string
          additionalProperties: false
          required:
          - text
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
      data: {"type":"message_start","message":{"id":"msg_2914a4f2d3e5fafc0cb9b2ea","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":159,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"The"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" delete"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" to"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"do"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" request"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" was"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" unsuccessful"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" due"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" to"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" a"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" user"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" decline"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"."}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":256,"output_tokens":14}}

      event: message_stop
      data: {"type":"message_stop"}
