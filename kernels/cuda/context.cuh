// A host may use CUDA itself. Every way into the module that enters a device begins with one of these, which
// gives the thread its context back at the end of the scope. One that had none is left with none, or the
// host's runtime would take the device that was entered for its own choice.
#pragma once

#include <dlfcn.h>

// It asks the driver, since the runtime would make a context for a thread that had none.
class KeptContext
{
  public:
    KeptContext()
    {
        static const auto get = driver_call<int (*)(void **)>("cuCtxGetCurrent");
        if (get && get(&context) != 0)
            context = nullptr;
    }

    ~KeptContext()
    {
        static const auto set = driver_call<int (*)(void *)>("cuCtxSetCurrent");
        if (set)
            set(context);
    }

    KeptContext(const KeptContext &) = delete;
    KeptContext &operator=(const KeptContext &) = delete;

  private:
    template <typename Call>
    static Call driver_call(const char *name)
    {
        void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
        return reinterpret_cast<Call>(driver ? dlsym(driver, name) : nullptr);
    }

    void *context = nullptr;
};
