//! From bytes to usvg's tree, with no file read that the caller does not hand over.

use std::io;
use std::sync::{Arc, OnceLock};

use resvg::usvg::roxmltree::{Document, ParsingOptions};
use resvg::usvg::{ImageHrefResolver, Options, Tree};
use svgtypes::{PathParser, PathSegment};

use super::fonts;
use crate::Error;

/// Reads a picture that a drawing links to.
pub(crate) type ReadLink<'a> = &'a (dyn Fn(&str) -> io::Result<Vec<u8>> + Sync);

/// Filters add shadows and blurs, which have no outline, and can take any time to draw.
const NO_FILTERS: &str = "* { filter: none !important }";
/// The greatest coordinate or radius in a path.
const MAX_REACH: f64 = 1e9;

/// Tells XML from the picture formats, none of which starts with a tag.
pub(crate) fn is_svg(bytes: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1024)]).0.trim_start().starts_with('<')
}

pub(super) fn invalid(reason: impl ToString) -> Error {
    Error::InvalidSvg { reason: reason.to_string() }
}

pub(super) fn parse(bytes: &[u8], read_link: ReadLink<'_>) -> Result<Tree, Error> {
    let (text, _, is_mangled) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_start().trim_end_matches(['\0', '\u{1A}']);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(invalid)?;
    check(&document)?;
    let text = sized_by_view_box(&document);
    // usvg leaves out what it cannot find, so the first such fault is kept here.
    let fault = OnceLock::new();
    let decode = |bytes: Arc<Vec<u8>>, name: &str, options: &Options<'_>| {
        // Given this type, the resolver goes by the content.
        let picture = ImageHrefResolver::default_data_resolver()("text/plain", bytes, options);
        if picture.is_none() {
            _ = fault.set(link_error(name, "it is not a PNG, JPEG, GIF, WebP or SVG picture"));
        }
        picture
    };
    let image_href_resolver = ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, options| decode(bytes, "data:", options)),
        resolve_string: Box::new(|link, options| match follow(link, read_link) {
            Ok(bytes) => decode(Arc::new(bytes), link, options),
            Err(error) => fault.set(link_error(link, error)).ok().and(None),
        }),
    };
    let options = Options {
        image_href_resolver,
        font_family: fonts::DEFAULT_FAMILY.to_owned(),
        font_resolver: fonts::resolver(&text, &fault),
        style_sheet: Some(NO_FILTERS.to_owned()),
        ..Options::default()
    };
    let tree = Tree::from_str(&text, &options).map_err(invalid)?;
    drop(options);
    if is_mangled && tree.has_text_nodes() {
        return Err(invalid("it has text, and is not saved as UTF-8"));
    }
    fault.into_inner().map_or(Ok(tree), Err)
}

/// Refuses other XML; vast paths, whose arcs usvg would split without end; and shapes that are in another
/// file, which it would leave out.
fn check(document: &Document<'_>) -> Result<(), Error> {
    let root = document.root_element().tag_name().name();
    if root != "svg" {
        return Err(invalid(format!("it starts with <{root}>, not <svg>")));
    }
    let paths = document.descendants().filter_map(|node| node.attribute("d"));
    let mut segments = paths.flat_map(|path| PathParser::from(path).map_while(Result::ok));
    if segments.any(|segment| reach(segment) > MAX_REACH) {
        return Err(invalid(format!("a path has a number past the limit of {MAX_REACH:e}")));
    }
    let uses = document.descendants().filter(|node| node.tag_name().name() == "use");
    let links = uses.flat_map(|node| node.attributes()).filter(|it| it.name() == "href");
    match links.map(|it| it.value().trim()).find(|it| !it.is_empty() && !it.starts_with('#')) {
        Some(link) => Err(link_error(link, "<use> may only refer to its own file")),
        None => Ok(()),
    }
}

/// The greatest of a segment's radii and of the coordinates of its end.
fn reach(segment: PathSegment) -> f64 {
    use PathSegment::*;
    match segment {
        EllipticalArc { rx, ry, x, y, .. } => rx.abs().max(ry.abs()).max(x.abs()).max(y.abs()),
        MoveTo { x, y, .. }
        | LineTo { x, y, .. }
        | CurveTo { x, y, .. }
        | SmoothCurveTo { x, y, .. }
        | Quadratic { x, y, .. }
        | SmoothQuadratic { x, y, .. } => x.abs().max(y.abs()),
        HorizontalLineTo { x: at, .. } | VerticalLineTo { y: at, .. } => at.abs(),
        ClosePath { .. } => 0.0,
    }
}

/// Blanks the width and the height of a drawing that has a view box. They would add margins.
fn sized_by_view_box(document: &Document<'_>) -> String {
    let (root, mut text) = (document.root_element(), document.input_text().to_owned());
    let sides = root.attributes().filter(|it| ["width", "height"].contains(&it.name()));
    for side in sides.filter(|_| root.has_attribute("viewBox")) {
        text.replace_range(side.range(), &" ".repeat(side.range().len()));
    }
    text
}

fn follow(link: &str, read_link: ReadLink<'_>) -> io::Result<Vec<u8>> {
    // One letter before a colon is a drive.
    let has_scheme = link.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1);
    if has_scheme || link.starts_with(['/', '\\']) && link[1..].starts_with(['/', '\\']) {
        return Err(io::Error::other("URLs are not followed"));
    }
    read_link(&percent_encoding::percent_decode_str(link).decode_utf8_lossy())
}

fn link_error(link: &str, reason: impl ToString) -> Error {
    Error::SvgLink { link: link.chars().take(200).collect(), reason: reason.to_string() }
}
