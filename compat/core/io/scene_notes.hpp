#include "core/io/documents/scene_notes.hpp"
