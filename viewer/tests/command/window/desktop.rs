//! A private X server with `graver` on it, worked through xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::support::*;

const PATIENCE: Duration = Duration::from_secs(30);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    graver: Process,
    _server: Process,
    display: String,
    pub window: String,
    pub folder: Folder,
}

/// Polls until `find` gives something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = find() {
            return found;
        }
        sleep(Duration::from_millis(30));
    }
    panic!("never saw that {what}");
}

impl Desktop {
    /// With no window manager, the window sits at the top left of a 640×480 screen.
    pub fn open(arguments: &str) -> Self {
        Self::open_in(Folder::new(), &format!("view {arguments}"), "us")
    }

    /// `layout` is the keyboard's. What graver prints goes to the file `printed`.
    pub fn open_in(folder: Folder, arguments: &str, layout: &str) -> Self {
        let mut server = Command::new("Xvfb");
        // Or it starts afresh each time xdotool leaves, and turns graver away meanwhile.
        server.arg("-noreset");
        server.args("-displayfd 1 -screen 0 640x480x24 -nolisten tcp -nocursor -fbdir".split(' '));
        let mut server =
            Process(server.arg(folder.path("")).stdout(Stdio::piped()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap();
        let display = format!(":{}", number.unwrap());
        let mut graver = folder.command(arguments);
        graver.stdout(std::fs::File::create(folder.path("printed")).unwrap());
        graver.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        let graver = Process(graver.spawn().unwrap());
        let mut desktop = Self { graver, _server: server, display, window: String::new(), folder };
        desktop.window = wait_for("a frame was drawn", || {
            Some(desktop.xdotool("search --name triangles")).filter(|it| !it.is_empty())
        });
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        // The layout is that of the keyboard last used, so xdotool's must have been.
        desktop.xdotool("key Shift_L");
        let mut setxkbmap = Command::new("setxkbmap");
        assert!(setxkbmap.arg(layout).env("DISPLAY", &desktop.display).status().unwrap().success());
        desktop
    }

    pub fn xdotool(&self, words: &str) -> String {
        let mut command = Command::new("xdotool");
        let output = command.args(words.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        text(&output.stdout).trim().to_owned()
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    /// Waits for the line of this number, from 0, on graver's standard output.
    #[track_caller]
    pub fn printed(&self, line: usize) -> String {
        wait_for("a line was printed", || {
            text(&self.folder.read("printed")).lines().nth(line).map(Into::into)
        })
    }

    /// Xvfb keeps the screen in an XWD file, whose last bytes are the pixels.
    pub fn screen(&self) -> RgbaImage {
        let dump = self.folder.read("Xvfb_screen0");
        let pixels = dump[dump.len() - 640 * 480 * 4..].as_chunks().0.iter();
        let bytes = pixels.flat_map(|&[blue, green, red, _]| [red, green, blue, 255]);
        RgbaImage::from_raw(640, 480, bytes.collect()).unwrap()
    }

    /// Waits until the screen is still and satisfies `check`.
    #[track_caller]
    pub fn until(&self, what: &str, check: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        wait_for(what, || {
            let screen = Some(self.screen()).filter(&check)?;
            sleep(Duration::from_millis(250));
            (screen == self.screen()).then_some(screen)
        })
    }

    /// Does something, and waits for its effect.
    #[track_caller]
    pub fn after(&self, words: &str, check: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        self.xdotool(words);
        self.until(&format!("`{words}` did its job"), check)
    }

    #[track_caller]
    pub fn assert_moving(&self) {
        for _ in 0..3 {
            let before = self.screen();
            wait_for("the picture moves", || (self.screen() != before).then_some(()));
        }
    }

    /// The clock ticks of CPU time that graver has used.
    pub fn ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.graver.0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|field| field.parse::<u64>().unwrap()).sum()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_for("graver ended", || self.graver.0.try_wait().unwrap()).code()
    }
}
