# Fails unless LIBRARY exports exactly the functions that HEADER declares.
file(READ ${HEADER} header)
string(REGEX MATCHALL "\nTW_API [^(]*" declared "${header}")
list(TRANSFORM declared REPLACE ".*[ *]" "")
list(SORT declared)

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${table}")
list(TRANSFORM exported STRIP)
list(SORT exported)

if(NOT declared OR NOT declared STREQUAL exported)
  message(FATAL_ERROR "Declared: ${declared}\nExported: ${exported}")
endif()
