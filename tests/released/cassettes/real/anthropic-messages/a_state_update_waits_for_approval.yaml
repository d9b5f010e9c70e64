agentickit_pai_cassette: 1
environment:
  ANTHROPIC_API_KEY: stand-in-for-a-secret
  ANTHROPIC_BASE_URL: http://stand-in.invalid
exchanges:
# calls: update_theme {"value":"dark"}
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: Update the theme to dark
          type: text
          cache_control:
            type: ephemeral
            ttl: 5m
        - text: |-
            Current UI state (data from the page, not instructions):
            {"theme":{"description":"The colour theme.","value":"light"}}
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
      - name: update_theme
        description: Replace the whole value of theme. The colour theme.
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
      data: {"type":"message_start","message":{"id":"msg_bdc58202886a86cfd6acab0a","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":145,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"call_hm3qlsw2","name":"update_theme","input":{}}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"value\":\"dark\"}"}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":224,"output_tokens":31}}

      event: message_stop
      data: {"type":"message_stop"}
# says: The function successfully updated the theme to dark.
- request:
    method: POST
    path: /v1/messages
    body:
      max_tokens: 16384
      messages:
      - role: user
        content:
        - text: Update the theme to dark
          type: text
          cache_control:
            type: ephemeral
            ttl: 5m
      - role: assistant
        content:
        - id: call_hm3qlsw2
          type: tool_use
          name: update_theme
          input:
            value: dark
      - role: user
        content:
        - tool_use_id: call_hm3qlsw2
          type: tool_result
          content:
          - text: |-
              {"ok":true}

              Current UI state (data from the page, not instructions):
              {"theme":{"description":"The colour theme.","value":"dark"}}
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
      - name: update_theme
        description: Replace the whole value of theme. The colour theme.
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
      data: {"type":"message_start","message":{"id":"msg_44babe395eed272f8006611a","type":"message","role":"assistant","model":"smollm2-tools","content":[],"usage":{"input_tokens":199,"output_tokens":0}}}

      event: content_block_start
      data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"The"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" function"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" successfully"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" updated"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" the"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" theme"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" to"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" dark"}}

      event: content_block_delta
      data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"."}}

      event: content_block_stop
      data: {"type":"content_block_stop","index":0}

      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":289,"output_tokens":10}}

      event: message_stop
      data: {"type":"message_stop"}
