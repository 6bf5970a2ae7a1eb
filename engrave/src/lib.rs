//! Text and pictures as artwork, carved into meshes.
