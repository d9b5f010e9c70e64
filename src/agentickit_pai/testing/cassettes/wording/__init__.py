"""A request holds the user's words and this package's. A release may change its own, and a cassette still replays.

`samples` finds out what this release's wording is, `released.yaml` has that of the first release, and a cassette notes
where its own differs from that. With all three, `separation` takes the wording out of a request, and leaves the user's.
"""
