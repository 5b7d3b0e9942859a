"""Questions about observed winners when GEN is declared, and the losers have to be found."""
