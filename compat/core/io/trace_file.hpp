#include "core/io/documents/trace_file.hpp"
