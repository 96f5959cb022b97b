"""Any text, checked sentence by sentence against the saved notes. It holds nothing and changes nothing."""
