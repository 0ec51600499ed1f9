#include "core/io/documents/collider_file.hpp"
