"""What a system of tableaux can generate: contenders, winners, languages and T-orders."""
