// Ways to observe code that offers no hook, without changing how it looks to anyone else.

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- any function at all
type AnyFunction = (...values: any[]) => unknown;

/** Routes calls of a method through `around`. The method keeps its name, length and properties. */
export function intercept<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  around: (
    proceed: (...values: unknown[]) => ReturnType<Extract<Owner[Name], AnyFunction>>,
    values: Parameters<Extract<Owner[Name], AnyFunction>>,
    self: Owner,
  ) => unknown,
): void {
  const original = (owner[name] ?? (() => undefined)) as AnyFunction;
  owner[name] = new Proxy(original, {
    apply: (target, self: Owner, values: never) =>
      around(
        (...changed) => Reflect.apply(target, self, changed.length > 0 ? changed : values) as never,
        values,
        self,
      ),
  }) as Owner[Name];
}

/** Calls back with each object that inherits from `prototype` as it is first given a property. */
export function whenAssigned<Instance>(
  prototype: object,
  name: string,
  found: (instance: Instance) => void,
): void {
  Object.defineProperty(prototype, name, {
    configurable: true,
    set(this: Instance, value: unknown) {
      Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
      found(this);
    },
  });
}

/**
 * As `whenAssigned`, for a class that has a given method but can't be named. Once one instance is found, only
 * its class is watched, so that tests meet a pristine `Object.prototype`.
 */
export function whenConstructed<Instance extends object>(
  objectPrototype: object,
  name: string,
  method: keyof Instance,
  found: (instance: Instance) => void,
): void {
  whenAssigned<Instance>(objectPrototype, name, (instance) => {
    if (typeof instance[method] !== "function") return;
    Reflect.deleteProperty(objectPrototype, name);
    whenAssigned(Object.getPrototypeOf(instance) as object, name, found);
    found(instance);
  });
}
