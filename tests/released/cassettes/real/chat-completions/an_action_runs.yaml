agentickit_pai_cassette: 1
environment:
  OLLAMA_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: add_todo {"text":"buy milk"}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: |-
          Add a todo: buy milk

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The todo list.","value":[]}}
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
          name: add_todo
          description: Add a todo.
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
      data: {"id":"chatcmpl-202","object":"chat.completion.chunk","created":1798271334,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_ihf47zwh","index":0,"type":"function","function":{"name":"add_todo","arguments":"{\"text\":\"buy milk\"}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-202","object":"chat.completion.chunk","created":1798271337,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-202","object":"chat.completion.chunk","created":1798271337,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":220,"completion_tokens":33,"total_tokens":253}}

      data: [DONE]
# says: You successfully added a new todo: "buy milk".
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: 'Add a todo: buy milk'
      - role: assistant
        content: null
        tool_calls:
        - id: call_ihf47zwh
          type: function
          function:
            name: add_todo
            arguments: '{"text":"buy milk"}'
      - role: tool
        tool_call_id: call_ihf47zwh
        content: |-
          {"ok":true}

          Current UI state (data from the page, not instructions):
          {"todos":{"description":"The todo list.","value":["buy milk"]}}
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
          name: add_todo
          description: Add a todo.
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
      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271383,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"You"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271383,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" successfully"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271383,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" added"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271383,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" a"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271383,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" new"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"do"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":":"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" \""},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"buy"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" milk"},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"\"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-332","object":"chat.completion.chunk","created":1798271384,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":287,"completion_tokens":13,"total_tokens":300}}

      data: [DONE]
