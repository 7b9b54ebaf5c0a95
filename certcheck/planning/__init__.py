"""What a design with independent N(0, 1) entries is likely to do (sections 4.2 and 5.6). Nothing here sees an X."""
