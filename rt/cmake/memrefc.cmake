# memrefc_add_library(<name> SOURCES <file.mlir>... [OPTIONS <flag>...])
#
# Makes a static library of MLIR files. A target that links it can include <file>.h for each.
#
#   MEMREFC_EXECUTABLE  the compiler; by default, `memrefc` on the PATH
#   MEMREFC_TARGET      the triple, which a cross build must set

include_guard(GLOBAL)
find_program(MEMREFC_EXECUTABLE memrefc REQUIRED)

function(memrefc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;OPTIONS")
  if(NOT given_SOURCES OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: memrefc_add_library(<name> SOURCES <file.mlir>... [OPTIONS <flag>...])")
  endif()
  if(MEMREFC_TARGET)
    list(PREPEND given_OPTIONS --target "${MEMREFC_TARGET}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "set MEMREFC_TARGET to one of the triples of `memrefc --list-targets`")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.memrefc")
  file(MAKE_DIRECTORY "${folder}")
  add_library(${name} STATIC)
  foreach(source IN LISTS given_SOURCES)
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WLE)
    set(object "${folder}/${stem}.o")
    set(header "${folder}/${stem}.h")
    add_custom_command(
      OUTPUT "${object}" "${header}"
      COMMAND "${MEMREFC_EXECUTABLE}" "${path}" -o "${object}" --header "${header}" ${given_OPTIONS}
      DEPENDS "${path}" "${MEMREFC_EXECUTABLE}"
      COMMENT "Compiling ${source}"
      VERBATIM)
    target_sources(${name} PRIVATE "${object}" "${header}")
  endforeach()

  # CMake cannot tell from objects which language's tools should archive them.
  if(CMAKE_C_COMPILER_LOADED)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  else()
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  target_include_directories(${name} INTERFACE "${folder}")
  if(UNIX)
    target_link_libraries(${name} INTERFACE m)
  endif()
endfunction()
