//! Line plots, as SVG. A series of one point has its name beside it.

use super::draw::xml_text;

const SIZE: [f64; 2] = [640.0, 400.0];
/// On each axis, the pixels at which its first and last ticks stand.
const ENDS: [[f64; 2]; 2] = [[60.0, 620.0], [345.0, 40.0]];
const COLOURS: [&str; 4] = ["#1c55a8", "#c2570c", "#1a7f4b", "#7a3fa8"];

pub struct Axis<'a> {
    pub title: &'a str,
    /// In rising order. The axis runs from the first to the last.
    pub ticks: Vec<f64>,
    pub logarithmic: bool,
}

pub struct Series<'a> {
    pub name: &'a str,
    pub points: Vec<[f64; 2]>,
}

pub struct Plot<'a> {
    /// Across, and up.
    pub axes: [Axis<'a>; 2],
    pub series: Vec<Series<'a>>,
}

impl Plot<'_> {
    pub fn to_svg(&self) -> String {
        let ([width, height], [[left, right], [bottom, top]]) = (SIZE, ENDS);
        let text = |x: f64, y: f64, style: &str, text: &str| {
            format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>\n", xml_text(text))
        };
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" font-size=\"13\" text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
        );
        for &tick in &self.axes[0].ticks {
            let x = self.pixel(0, tick);
            svg += &format!(
                "<path d=\"M{x:.1} {bottom}V{top}\" stroke=\"#e3e6ea\"/>\n{}",
                text(x, bottom + 18.0, "", &tick.to_string())
            );
        }
        for &tick in &self.axes[1].ticks {
            let y = self.pixel(1, tick);
            let label = text(left - 8.0, y + 4.0, "text-anchor=\"end\"", &tick.to_string());
            svg += &format!("<path d=\"M{left} {y:.1}H{right}\" stroke=\"#e3e6ea\"/>\n{label}");
        }
        svg += &text((left + right) / 2.0, height - 14.0, "", self.axes[0].title);
        svg += &text(-(top + bottom) / 2.0, 18.0, "transform=\"rotate(-90)\"", self.axes[1].title);
        for (number, (series, colour)) in self.series.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let points = series.points.iter().map(|point| [0, 1].map(|axis| self.pixel(axis, point[axis])));
            let line: String = points.clone().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
            svg += &format!("<polyline points=\"{line}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>\n");
            svg.extend(
                points.map(|[x, y]| format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\" fill=\"{colour}\"/>\n")),
            );
            if let [only] = series.points[..] {
                let [x, y] = [0, 1].map(|axis| self.pixel(axis, only[axis]));
                svg += &text(x, y - 7.0, &format!("fill=\"{colour}\" font-size=\"11\""), series.name);
                continue;
            }
            let middle = left + (right - left) * (number as f64 + 0.5) / self.series.len() as f64;
            svg += &text(middle, top - 16.0, &format!("fill=\"{colour}\" font-weight=\"bold\""), series.name);
        }
        svg + "</svg>\n"
    }

    fn pixel(&self, axis: usize, value: f64) -> f64 {
        let (Axis { ticks, logarithmic, .. }, [from, to]) = (&self.axes[axis], ENDS[axis]);
        let [first, last, value] =
            [ticks[0], ticks[ticks.len() - 1], value].map(|value| if *logarithmic { value.ln() } else { value });
        from + (to - from) * if last > first { (value - first) / (last - first) } else { 0.5 }
    }
}
