"""The cells of .xlsx, .ods and .xls files, as a spreadsheet would show them."""
