find_package(Threads REQUIRED)

hitlab_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(hitlab_document STATIC ${sources})
hitlab_configure(hitlab_document)
hitlab_optimise_lightly(hitlab_document)
hitlab_precompile(hitlab_document)
target_link_libraries(hitlab_document PUBLIC hitlab::core Threads::Threads)
