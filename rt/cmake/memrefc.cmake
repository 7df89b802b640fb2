# memrefc_add_library(<name> SOURCES <file.mlir>... [OPTIONS <flag>...])
#
# Makes a static library of MLIR files. A target that links it can include <file>.h for each.
# Files of one name are told apart by their folders: the headers of src/a/k.mlir and src/b/k.mlir are a/k.h and b/k.h.
#
#   MEMREFC_EXECUTABLE  the compiler; by default, `memrefc` on the PATH
#   MEMREFC_TARGET      the triple, which a cross build must set

include_guard(GLOBAL)
find_program(MEMREFC_EXECUTABLE memrefc REQUIRED)

# Sets `result` to the name of the header of `path`, one of `paths`, without the extension.
function(_memrefc_header_name result path paths)
  get_filename_component(stem "${path}" NAME_WLE)
  get_filename_component(folder "${path}" DIRECTORY)
  # Some file systems ignore case.
  string(TOLOWER "${stem}" lower_stem)
  set(root "${folder}")
  list(REMOVE_ITEM paths "${path}")
  foreach(other IN LISTS paths)
    get_filename_component(other_stem "${other}" NAME_WLE)
    get_filename_component(other_folder "${other}" DIRECTORY)
    string(TOLOWER "${other_stem}" lower_other_stem)
    if(NOT lower_other_stem STREQUAL lower_stem)
      continue()
    endif()
    if(other_folder STREQUAL folder AND other_stem STREQUAL stem)
      message(FATAL_ERROR "${path} and ${other} would both have the header ${stem}.h: rename one")
    endif()
    # Climbs to a folder that holds both.
    file(RELATIVE_PATH way "${root}" "${other}")
    string(REGEX MATCH "^(\\.\\./)+" way_up "${way}")
    get_filename_component(root "${root}/${way_up}" ABSOLUTE)
  endforeach()
  file(RELATIVE_PATH name "${root}" "${folder}/${stem}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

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
  set(paths "")
  foreach(source IN LISTS given_SOURCES)
    get_filename_component(path "${source}" ABSOLUTE)
    list(APPEND paths "${path}")
  endforeach()
  list(REMOVE_DUPLICATES paths)

  add_library(${name} STATIC)
  foreach(path IN LISTS paths)
    _memrefc_header_name(stem "${path}" "${paths}")
    set(object "${folder}/${stem}.o")
    set(header "${folder}/${stem}.h")
    get_filename_component(header_folder "${header}" DIRECTORY)
    file(MAKE_DIRECTORY "${header_folder}")
    add_custom_command(
      OUTPUT "${object}" "${header}"
      COMMAND "${MEMREFC_EXECUTABLE}" "${path}" -o "${object}" --header "${header}" ${given_OPTIONS}
      DEPENDS "${path}" "${MEMREFC_EXECUTABLE}"
      COMMENT "Compiling ${path}"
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
