#include "core/io/documents/throw_file.hpp"
