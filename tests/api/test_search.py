"""Past a few dozen operations, the model searches for the one that it needs."""

from dataclasses import replace

from pydantic_ai import CombinedToolset, FunctionToolset, Tool

from tests.support.providers import Call

from .calling import Recorder, offered, operation, told


def reports(kind="report"):
    return {f"/r{n}": {"post": operation(f"{kind}_{n}", summary=f"Report on area{n}")} for n in range(200)}


def search(words, name="search_tools"):
    return Call(name, {"queries": [words]})


def operations(provider):
    return offered(provider).keys() - {"search_tools", "search_api"}


def test_what_is_found_can_be_called_and_a_filter_holds_in_the_search(calling, provider):
    app = Recorder()
    toolset = app.toolset(reports()).filtered(lambda ctx, tool: tool.name != "report_8" or ctx.deps == "admin")

    chat = calling(toolset, search("area7 area8"), Call("report_7"))

    assert (operations(provider), "report_8" in str(provider.last)) == ({"report_7"}, False)
    assert (chat.approve().outcome, app.lines) == ("done", ["POST /r7"])


def test_a_filter_that_names_a_few_tools_keeps_the_search_which_finds_them(calling, provider):
    calling(Recorder().toolset(reports()).filtered(lambda _, tool: tool.name == "report_199"), search("report"))

    assert operations(provider) == {"report_199"}


def test_a_tool_is_found_by_the_words_that_the_app_gives_it(calling, provider):
    def reword(ctx, tools):
        return [replace(tool, description="Quarterly takings") if tool.name == "report_3" else tool for tool in tools]

    calling(Recorder().toolset(reports()).prepared(reword), search("takings"))

    assert operations(provider) == {"report_3"}


def test_one_search_serves_two_large_apis_which_may_have_a_prefix(calling, provider):
    first, second = Recorder(), Recorder()
    toolsets = [first.toolset(reports()), second.toolset(reports("audit")).prefixed("old")]

    chat = calling(CombinedToolset(toolsets), search("area7"), Call("old_audit_7"))

    assert (operations(provider), "old_audit_7" in told(provider)) == ({"report_7", "old_audit_7"}, True)
    assert (chat.approve().outcome, first.lines, second.lines) == ("done", [], ["POST /r7"])


def test_only_the_newest_finds_stay_in_the_prompt(calling, provider):
    chat = calling(Recorder().toolset(reports()))

    for start in range(0, 50, 10):
        provider.will(search(" ".join(f"area{n}" for n in range(start, start + 10))), "Found.")
        chat.say("Search again")

    assert operations(provider) == {f"report_{n}" for n in range(10, 50)}


def test_a_tool_that_is_called_with_no_search_is_offered_next(calling):
    app = Recorder()

    chat = calling(app.toolset(reports()), Call("report_7"), Call("report_7"))

    assert (chat.approve().outcome, app.lines) == ("done", ["POST /r7"])


def test_the_agents_own_deferred_tools_keep_their_search(calling, provider):
    own = FunctionToolset([Tool(lambda: 1, name="weather", description="The weather.", defer_loading=True)])

    calling(CombinedToolset([Recorder().toolset(reports()), own]), search("weather"), search("area7", "search_api"))

    assert operations(provider) == {"weather", "report_7"}


def test_a_toolset_that_a_function_returns_is_searched_too(calling, provider):
    app = Recorder()
    toolset = app.toolset(reports())

    chat = calling(lambda ctx: toolset, search("area7"), Call("report_7"))

    assert (operations(provider), chat.approve().outcome, app.lines) == ({"report_7"}, "done", ["POST /r7"])
