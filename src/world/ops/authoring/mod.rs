//! What an editor asks about the files that are open in it, saved or not.
