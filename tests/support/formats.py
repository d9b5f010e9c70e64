"""One scripted answer, as the stream of each provider's API. All of it is synthetic."""

import json


def _pieces(text):
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def keep_alive(path):
    if path.endswith("/messages"):
        return 'event: ping\ndata: {"type": "ping"}\n\n'
    return ": PROCESSING\n\n"


def overload(path):
    """An error within a stream, whose status was 200."""
    if path.endswith("/messages"):
        error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
        return f"event: error\ndata: {json.dumps(error)}\n\n"
    error = {"type": "server_error", "code": "server_is_overloaded", "message": "The server is overloaded."}
    return f"data: {json.dumps({'error': error})}\n\n"


def chat_completions(answer, request, *, reasoning_field="reasoning_content"):
    def chunk(delta, finish=None, **rest):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        envelope = {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": request["model"]}
        return {**envelope, "choices": [choice], **rest}

    yield chunk({"role": "assistant", "content": ""})
    if answer.thinks:
        yield chunk({reasoning_field: answer.thinks})
    for word in answer.words:
        yield chunk({"content": word})
    for index, call in enumerate(answer.calls):
        function = {"name": call.name, "arguments": ""}
        yield chunk({"tool_calls": [{"index": index, "id": call.id, "type": "function", "function": function}]})
        for piece in _pieces(call.text):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    if answer.then:
        yield chunk({"content": answer.then})
    if answer.last_error:
        yield {"error": answer.last_error}
        return
    usage = {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37, **answer.usage}
    yield chunk({}, answer.finish or ("tool_calls" if answer.calls else "stop"), usage=usage)
    yield "[DONE]"


def mistral(answer, request):
    def chunk(delta, finish=None):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        usage = {"usage": {"prompt_tokens": 30, "completion_tokens": 7, "total_tokens": 37}} if finish else {}
        return {"id": "chat-1", "created": 1, "model": request["model"], "choices": choices, **usage}

    if answer.thinks:
        yield chunk({"content": [{"type": "thinking", "thinking": [{"type": "text", "text": answer.thinks}]}]})
    for word in answer.words:
        yield chunk({"role": "assistant", "content": word})
    calls = [
        {"index": index, "id": call.id, "function": {"name": call.name, "arguments": call.text}}
        for index, call in enumerate(answer.calls)
    ]
    yield chunk({"tool_calls": calls}, "tool_calls") if calls else chunk({"content": ""}, "stop")
    yield "[DONE]"


def responses(answer, request):
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": request["model"], "output": []}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    items = []
    if answer.compaction:
        items.append(({"type": "compaction", "id": "cmp_1", "encrypted_content": answer.compaction}, [], {}))
    if answer.thinks:
        done = {"summary": [{"type": "summary_text", "text": answer.thinks}], "encrypted_content": answer.signature}
        part = {"summary_index": 0, "part": {"type": "summary_text", "text": ""}}
        events = [("reasoning_summary_part.added", part)]
        events.append(("reasoning_summary_text.delta", {"summary_index": 0, "delta": answer.thinks}))
        items.append(({"type": "reasoning", "id": "rs_1", "summary": []}, events, done))
    if answer.words:
        text = {"type": "output_text", "text": "".join(answer.words), "annotations": []}
        events = [("output_text.delta", {"content_index": 0, "delta": word, "logprobs": []}) for word in answer.words]
        item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": []}
        items.append((item, events, {"content": [text]}))
    for call in answer.calls:
        item = {"type": "function_call", "id": f"fc_{call.id}", "call_id": call.id, "name": call.name, "arguments": ""}
        events = [("function_call_arguments.delta", {"delta": piece}) for piece in _pieces(call.text)]
        items.append((item, events, {"arguments": call.text}))

    yield {"type": "response.created", "response": {**response, "status": "in_progress"}}
    for index, (item, events, done) in enumerate(items):
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        for kind, detail in events:
            yield {"type": f"response.{kind}", "item_id": item["id"], "output_index": index, **detail}
        yield {"type": "response.output_item.done", "output_index": index, "item": item | done}
    usage = {"input_tokens": 30, "output_tokens": 7, "total_tokens": 37}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    output = [item | done for item, _, done in items]
    yield {
        "type": "response.completed",
        "response": {**response, "status": "completed", "usage": usage, "output": output},
    }


def anthropic(answer, request):
    blocks = []
    if answer.compaction:
        blocks.append(({"type": "compaction"}, [{"type": "compaction_delta", "content": answer.compaction}]))
    if answer.thinks:
        deltas = [{"type": "thinking_delta", "thinking": answer.thinks}]
        deltas.append({"type": "signature_delta", "signature": answer.signature})
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if answer.words:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": word} for word in answer.words]))
    for call in answer.calls:
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in _pieces(call.text)]
        blocks.append(({"type": "tool_use", "id": call.id, "name": call.name, "input": {}}, deltas))

    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    yield {"type": "message_start", "message": {**message, "usage": {"input_tokens": 30, "output_tokens": 0}}}
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if answer.calls else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 7}}
    yield {"type": "message_stop"}


def google(answer, request):
    parts = [{"text": answer.thinks, "thought": True}] if answer.thinks else []
    parts += [{"text": word} for word in answer.words]
    for call in answer.calls:
        signed = {"thoughtSignature": answer.signature} if answer.thinks and call is answer.calls[0] else {}
        parts.append({"functionCall": {"name": call.name, "args": json.loads(call.text)}, **signed})
    for count, part in enumerate(parts, 1):
        ending = {"finishReason": "STOP"} if count == len(parts) else {}
        usage = {"promptTokenCount": 30, "candidatesTokenCount": 7, "totalTokenCount": 37}
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}, **ending}], "usageMetadata": usage}
