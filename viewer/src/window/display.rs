//! Connecting to the display, and saying why that failed.

use std::env;
use std::panic;

use winit::event_loop::EventLoop;

use crate::messages::Failure;

pub fn connect() -> Result<EventLoop<()>, Failure> {
    // winit panics, rather than failing, when a keyboard library is not installed.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let connected = panic::catch_unwind(EventLoop::new);
    panic::set_hook(usual_hook);
    let cause = match connected {
        Ok(Ok(event_loop)) => return Ok(event_loop),
        Ok(Err(error)) if cfg!(any(windows, target_os = "macos")) => error.to_string(),
        Ok(Err(_)) => why_not(false),
        Err(_) => why_not(true),
    };
    Err(Failure::new(format!(
        "cannot open a window: {cause}; `graver render` writes a picture without one"
    )))
}

/// winit tries Wayland if the environment names it, and only otherwise X11.
fn why_not(lacks_keyboard_library: bool) -> String {
    let set = |name| env::var_os(name).filter(|it| !it.is_empty());
    let (wayland, x11) = (set("WAYLAND_DISPLAY").or(set("WAYLAND_SOCKET")), set("DISPLAY"));
    let (display, libraries, keyboard_library) = match (&wayland, &x11) {
        (Some(name), _) => (
            format!("the Wayland display `{}`", name.display()),
            "libwayland-client",
            "libxkbcommon",
        ),
        (None, Some(name)) => {
            let display = format!("the X11 display `{}`", name.display());
            (display, "libX11, libXcursor or libXi", "libxkbcommon-x11")
        }
        (None, None) => {
            return "there is no display: neither WAYLAND_DISPLAY nor DISPLAY is set".into();
        }
    };
    if lacks_keyboard_library {
        return format!("{display} needs {keyboard_library}, which is missing");
    }
    let other = if wayland.and(x11).is_some() { " (unset WAYLAND_DISPLAY to use X11)" } else { "" };
    format!("{display} does not answer, or {libraries} is missing{other}")
}
