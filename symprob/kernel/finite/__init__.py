"""What the laws of finite variables, tables and networks compute."""
