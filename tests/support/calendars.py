"""iCalendar text."""


def event(title, start, *rows):
    """`start` is what follows DTSTART, with its parameters or colon."""
    return "\r\n".join(
        ["BEGIN:VEVENT", f"UID:{title}", f"SUMMARY:{title}", f"DTSTART{start}", *rows, "END:VEVENT"]
    )


def calendar(*events):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", *events, "END:VCALENDAR", ""])
