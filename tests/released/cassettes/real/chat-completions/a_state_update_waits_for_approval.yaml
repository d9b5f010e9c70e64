agentickit_pai_cassette: 1
environment:
  OLLAMA_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: update_theme {"value":"dark"}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: |-
          Update the theme to dark

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colour theme.","value":"light"}}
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
          name: update_theme
          description: Replace the whole value of theme. The colour theme.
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
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-930","object":"chat.completion.chunk","created":1798271415,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_mva7oo36","index":0,"type":"function","function":{"name":"update_theme","arguments":"{\"value\":\"dark\"}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-930","object":"chat.completion.chunk","created":1798271417,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-930","object":"chat.completion.chunk","created":1798271417,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":226,"completion_tokens":31,"total_tokens":257}}

      data: [DONE]
# says: The function successfully updated the theme to dark.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: Update the theme to dark
      - role: assistant
        content: null
        tool_calls:
        - id: call_mva7oo36
          type: function
          function:
            name: update_theme
            arguments: '{"value":"dark"}'
      - role: tool
        tool_call_id: call_mva7oo36
        content: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"theme":{"description":"The colour theme.","value":"dark"}}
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
          name: update_theme
          description: Replace the whole value of theme. The colour theme.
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
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271457,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"The"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271457,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" function"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271458,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" successfully"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271458,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" updated"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271458,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" the"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271459,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" theme"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271459,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271459,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" dark"},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271459,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271460,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-133","object":"chat.completion.chunk","created":1798271460,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":289,"completion_tokens":10,"total_tokens":299}}

      data: [DONE]
