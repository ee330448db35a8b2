"""The session bus's side of a StatusNotifier tray, as KDE has one. It prints the address of each icon."""

from jeepney import HeaderFields, MessageType, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection

FACTS = {"IsStatusNotifierHostRegistered": ("b", True)}
INTERFACE = """<node><interface name="org.kde.StatusNotifierWatcher">
<property name="IsStatusNotifierHostRegistered" type="b" access="read"/></interface></node>"""

with open_dbus_connection() as bus:
    bus.send(message_bus.RequestName("org.kde.StatusNotifierWatcher"))
    while True:
        call = bus.receive()
        if call.header.message_type is not MessageType.method_call:
            continue
        match call.header.fields[HeaderFields.member]:
            case "Introspect":
                bus.send(new_method_return(call, "s", (INTERFACE,)))
            case "Get":
                bus.send(new_method_return(call, "v", (FACTS[call.body[1]],)))
            case "RegisterStatusNotifierItem":
                print(call.header.fields[HeaderFields.sender], flush=True)
                bus.send(new_method_return(call))
