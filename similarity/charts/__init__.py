"""Small charts, drawn on the server as SVG with no inline style or script.

Each function returns safe markup for `{{ chart }}`. Text takes the page's colour, so a chart suits
light and dark themes. Link `similarity/charts.css` to fit it to the screen.
"""

from similarity.charts.kinds import Bar, bars, heat_map, histogram, lines

__all__ = ["Bar", "bars", "heat_map", "histogram", "lines"]
