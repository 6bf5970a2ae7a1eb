//! From winit's events to the viewer's.

use graver::{Button, Event, Key, PointerEvent};
use winit::event::{
    ElementState, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use winit::keyboard::{self, ModifiersState, PhysicalKey};

/// A touchpad scrolls by pixels, and this many count as one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 50.0;
/// No finger has this id.
const MOUSE: u64 = u64::MAX;

#[derive(Debug, Default)]
pub struct Input {
    pointer: [f64; 2],
    modifiers: ModifiersState,
    /// The names of the latest key.
    meaning: String,
    position: String,
}

impl Input {
    pub fn interpret(&mut self, event: &WindowEvent) -> Option<Event<'_>> {
        let (id, at) = (MOUSE, self.pointer);
        Some(Event::Pointer(match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                return self.key(event);
            }
            WindowEvent::Focused(false) => return Some(Event::FocusLost),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                return None;
            }
            WindowEvent::MouseInput { state: ElementState::Released, .. } => {
                PointerEvent::Up { id }
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. }
                if !self.modifiers.shift_key() =>
            {
                PointerEvent::Down { id, at, button: Button::Main }
            }
            WindowEvent::MouseInput { button: MouseButton::Left | MouseButton::Middle, .. } => {
                PointerEvent::Down { id, at, button: Button::Pan }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = position.into();
                PointerEvent::Move { id, at: self.pointer }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                PointerEvent::Wheel { notches, at }
            }
            WindowEvent::Touch(Touch { id, location, phase, .. }) => match phase {
                TouchPhase::Started => {
                    PointerEvent::Down { id, at: location.into(), button: Button::Finger }
                }
                TouchPhase::Moved => PointerEvent::Move { id, at: location.into() },
                TouchPhase::Ended => PointerEvent::Up { id },
                TouchPhase::Cancelled => return Some(Event::FocusLost),
            },
            _ => return None,
        }))
    }

    fn key(&mut self, event: &KeyEvent) -> Option<Event<'_>> {
        // winit's variants have the W3C's names.
        self.position = match event.physical_key {
            PhysicalKey::Code(code) => format!("{code:?}"),
            PhysicalKey::Unidentified(code) => format!("{code:?}"),
        };
        self.meaning = match &event.logical_key {
            keyboard::Key::Character(text) => text.to_string(),
            keyboard::Key::Named(keyboard::NamedKey::Space) => " ".into(),
            keyboard::Key::Named(name) => format!("{name:?}"),
            _ => String::new(),
        };
        let Self { meaning, position, modifiers, .. } = self;
        if !event.state.is_pressed() {
            return Some(Event::KeyUp { position });
        }
        let key =
            Key { meaning, position, has_shift: modifiers.shift_key(), is_repeat: event.repeat };
        let is_shortcut = modifiers.intersects(ModifiersState::CONTROL | ModifiersState::SUPER);
        (!is_shortcut).then_some(Event::KeyDown(key))
    }
}
