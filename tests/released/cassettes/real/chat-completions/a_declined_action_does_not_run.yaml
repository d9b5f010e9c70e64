agentickit_pai_cassette: 1
environment:
  OLLAMA_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: delete_todo {"text":"buy milk"}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: 'Delete the todo: buy milk'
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
          name: delete_todo
          description: Delete a todo.
          parameters:
            type: object
            properties:
              text:
                type: string
            additionalProperties: false
            required:
            - text
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-781","object":"chat.completion.chunk","created":1798271582,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_drbjp1bg","index":0,"type":"function","function":{"name":"delete_todo","arguments":"{\"text\":\"buy milk\"}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-781","object":"chat.completion.chunk","created":1798271583,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-781","object":"chat.completion.chunk","created":1798271583,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":185,"completion_tokens":33,"total_tokens":218}}

      data: [DONE]
# says: The delete todo request was unsuccessful due to a user decline.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: 'Delete the todo: buy milk'
      - role: assistant
        content: null
        tool_calls:
        - id: call_drbjp1bg
          type: function
          function:
            name: delete_todo
            arguments: '{"text":"buy milk"}'
      - role: tool
        tool_call_id: call_drbjp1bg
        content: '{"ok":false,"reason":"User declined."}'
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
          name: delete_todo
          description: Delete a todo.
          parameters:
            type: object
            properties:
              text:
                type: string
            additionalProperties: false
            required:
            - text
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"The"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" delete"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"do"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" request"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" was"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271595,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" unsuccessful"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" due"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" a"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" user"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" decline"},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-768","object":"chat.completion.chunk","created":1798271596,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":256,"completion_tokens":14,"total_tokens":270}}

      data: [DONE]
