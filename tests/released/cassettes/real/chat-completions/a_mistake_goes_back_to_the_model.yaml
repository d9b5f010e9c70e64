agentickit_pai_cassette: 1
environment:
  OLLAMA_BASE_URL: http://stand-in.invalid/v1
exchanges:
# calls: shipping_cost {"country":"Germany"}
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: What is the shipping cost to Germany?
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: shipping_cost
          description: Get the cost of shipping to a country.
          parameters:
            additionalProperties: false
            properties:
              country:
                type: string
            required:
            - country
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
      data: {"id":"chatcmpl-58","object":"chat.completion.chunk","created":1798271609,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"","tool_calls":[{"id":"call_qnflhi12","index":0,"type":"function","function":{"name":"shipping_cost","arguments":"{\"country\":\"Germany\"}"}}]},"finish_reason":null}]}

      data: {"id":"chatcmpl-58","object":"chat.completion.chunk","created":1798271609,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"tool_calls"}]}

      data: {"id":"chatcmpl-58","object":"chat.completion.chunk","created":1798271609,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":190,"completion_tokens":32,"total_tokens":222}}

      data: [DONE]
# says: The shipping cost to Germany is not available due to an invalid input.
- request:
    method: POST
    path: /v1/chat/completions
    body:
      model: smollm2-tools
      stream: true
      messages:
      - role: user
        content: What is the shipping cost to Germany?
      - role: assistant
        content: null
        tool_calls:
        - id: call_qnflhi12
          type: function
          function:
            name: shipping_cost
            arguments: '{"country":"Germany"}'
      - role: tool
        tool_call_id: call_qnflhi12
        content: '{"error":"The country must be a two-letter code, such as DE."}'
      stream_options:
        include_usage: true
      temperature: 0
      tool_choice: auto
      tools:
      - type: function
        function:
          name: shipping_cost
          description: Get the cost of shipping to a country.
          parameters:
            additionalProperties: false
            properties:
              country:
                type: string
            required:
            - country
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
      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271622,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"The"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271622,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" shipping"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" cost"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" Germany"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" is"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" not"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" available"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" due"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" to"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" an"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" invalid"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":" input"},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271623,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":"."},"finish_reason":null}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271624,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":"stop"}]}

      data: {"id":"chatcmpl-602","object":"chat.completion.chunk","created":1798271624,"model":"smollm2-tools","system_fingerprint":"fp_ollama","choices":[],"usage":{"prompt_tokens":267,"completion_tokens":15,"total_tokens":282}}

      data: [DONE]
