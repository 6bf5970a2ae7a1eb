//! A fast reader and writer for OBJ and MTL files.
