"""Documents, slides and workbooks from Microsoft Office, LibreOffice and their like."""
