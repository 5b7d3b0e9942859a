"""Results as text, HTML, LaTeX, diagrams and plots."""
