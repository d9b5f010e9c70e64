import unicodedata

import pytest

from .folders import load, skill


@pytest.fixture
def matches(tmp_path):
    def match(trigger, message):
        skills = load(tmp_path, {"job/SKILL.md": skill(triggers=f'["{trigger}"]')})
        return skills.select([message]).names == ("job",)

    return match


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("trigger", "message"),
    [
        ("money back", "I want my MONEY\n  BACK!"),
        ("money back", "money money back"),
        ("refund", "(**refund**?)"),
        ("refund", "re\u00adfund"),
        ("refund", "ＲＥＦＵＮＤ"),
        ("refund", "\ud83d refund"),
        ("where is it?", "where is it"),
        ("can't pay", "I can’t pay"),
        ("can’t pay", "I canʼt pay"),
        ("to-do", "my to do list"),
        ("C++", "I write c++."),
        ("no", "No, thanks"),
        ("remboursé", "Suis-je REMBOURSÉ\u00a0?"),
        ("straße", "STRASSE 5"),
        ("iptal", "İPTAL et"),
        ("kırık", "KIRIK geldi"),
        ("επιστροφή", "ΕΠΙΣΤΡΟΦΗ ΤΩΡΑ"),
        ("ΠΡΟΪΌΝ", "το προϊόν"),
        ("возврат", "Нужен ВОЗВРАТ."),
        ("استرداد", "أريد اِسْتِرْدَاد المبلغ"),
        ("پیگیری", "پيگيري سفارش"),
        ("החזר", "אני רוצה הֶחְזֵר"),
        ("वापसी", "मुझे वापसी चाहिए।"),
        ("退款", "我想要退款谢谢"),
        ("iPhone", "我的iphone坏了"),
        ("返金", "返金してください"),
        ("ガス", "ｶﾞｽ料金"),
        ("환불", "환불해주세요"),
        ("คืนเงิน", "ฉันต้องการคืนเงินค่ะ"),
        ("❤", "thanks❤️"),
    ],
)
def test_a_trigger_is_found_however_it_is_typed(matches, trigger, message, form):
    assert matches(trigger, unicodedata.normalize(form, message))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("trigger", "message"),
    [
        ("refund", "nonrefundable"),
        ("refund", "refund_id"),
        ("money back", "I have no money. Back to the list"),
        ("money back", "back money"),
        ("C++", "plan C"),
        ("c.t", "a cat"),
        ("cafe", "café"),
        ("кот", "который"),
        ("कम", "कमी"),
        ("退款", "退货付款"),
        ("いか", "いがい"),
        ("환부", "환불"),
        ("ปา", "ป่า"),
        ("กร", "กรุง"),
    ],
)
def test_a_part_of_a_word_is_no_trigger(matches, trigger, message, form):
    assert matches(trigger, unicodedata.normalize(form, trigger))
    assert not matches(trigger, unicodedata.normalize(form, message))


def test_a_phrase_does_not_run_from_one_message_into_the_next(tmp_path):
    skills = load(tmp_path, {"job/SKILL.md": skill(triggers="money back")})
    assert skills.select(["money", "back"]).names == ()


def test_overlapping_triggers_all_count(tmp_path):
    triggers = {"a": "cancel order", "b": "order status", "c": "order status"}
    skills = load(tmp_path, {f"{name}/SKILL.md": skill(triggers=text) for name, text in triggers.items()})
    assert skills.select(["cancel order status"]).names == ("a", "b", "c")


@pytest.mark.parametrize(("text", "found"), [("money back", True), ("환불", True), ("xrefund", False), ("배송", False)])
def test_a_long_message_reads_the_same_wherever_it_is_cut_for_reading(tmp_path, text, found):
    skills = load(tmp_path, {"job/SKILL.md": skill(triggers="money back, 환불, refund, 배소")})
    text = unicodedata.normalize("NFD", text)
    for padding in range(19_988, 20_002):
        assert bool(skills.select([" " * padding + text + " and more"]).names) is found


def test_a_trigger_is_found_after_a_huge_word(matches):
    assert matches("refund", "a" + "\u0301\u0316" * 100_000 + " refund")
