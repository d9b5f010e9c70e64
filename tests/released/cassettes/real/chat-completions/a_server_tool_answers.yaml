agentickit_pai_cassette: 1
environment:
  OLLAMA_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: order_status {"order":7}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: What is the status of order 7?
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: order_status
          description: Get the status of an order.
          parameters:
            additionalProperties: false
            properties:
              order:
                type: integer
            required:
            - order
            type: object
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
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-835","object":"chat.completion.chunk","created":1798271635,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_sobugv3k","index":0,"type":"function","function":{"name":"order_status","arguments":"{\"order\":7}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-835","object":"chat.completion.chunk","created":1798271636,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-835","object":"chat.completion.chunk","created":1798271636,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":188,"completion_tokens":30,"total_tokens":218}}

      data: [DONE]
# says: The order with ID 7 has been shipped.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: What is the status of order 7?
      - role: assistant
        content: null
        tool_calls:
        - id: call_sobugv3k
          type: function
          function:
            name: order_status
            arguments: '{"order":7}'
      - role: tool
        tool_call_id: call_sobugv3k
        content: shipped
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: order_status
          description: Get the status of an order.
          parameters:
            additionalProperties: false
            properties:
              order:
                type: integer
            required:
            - order
            type: object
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
  response:
    status: 200
    headers:
      content-type: text/event-stream
    body: |
      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271646,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"The"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" order"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" with"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" ID"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" "},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"7"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" has"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" been"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" shipped"},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-726","object":"chat.completion.chunk","created":1798271647,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":245,"completion_tokens":11,"total_tokens":256}}

      data: [DONE]
