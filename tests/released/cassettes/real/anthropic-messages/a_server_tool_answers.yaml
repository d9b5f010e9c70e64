agentickit_pai_cassette: 1
environment:
  ANTHROPIC_API_KEY: stand-in-for-a-secret
  ANTHROPIC_BASE_URL: http://stand-in.invalid
exchanges:
# calls: order_status {"order":7}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: What is the status of order 7?
          type: text
      model: smollm2-tools
      cache_control:
        type: ephemeral
        ttl: 5m
      stream: true
      tool_choice:
        type: auto
      tools:
      - name: order_status
        description: Get the status of an order.
        input_schema:
          additionalProperties: false
          properties:
            order:
              type: integer
          required:
          - order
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
      data: {"type":"message_start","message":{"id":"msg_7ba2269bb25f3436aa0a10c1","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":105,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"call_y6xteiw0","name":"order_status","input":{}}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"order\":7}"}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":188,"output_tokens":30}}

      event: message_stop
      data: {"type":"message_stop"}
# says: The order with ID 7 has been shipped.
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: What is the status of order 7?
          type: text
      - role: assistant
        content:
        - id: call_y6xteiw0
          type: tool_use
          name: order_status
          input:
            order: 7
      - role: user
        content:
        - tool_use_id: call_y6xteiw0
          type: tool_result
          content:
          - text: shipped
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
      - name: order_status
        description: Get the status of an order.
        input_schema:
          additionalProperties: false
          properties:
            order:
              type: integer
          required:
          - order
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
      data: {"type":"message_start","message":{"id":"msg_adfc81104d9849c2410fb5e8","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":153,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"The"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" order"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" with"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" ID"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" "}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"7"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" has"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" been"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" shipped"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"."}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":245,"output_tokens":11}}

      event: message_stop
      data: {"type":"message_stop"}
