"""The public surface of the installed tdg_spark, as data: commands, flags, names and arguments."""

import inspect

import typer

import tdg_spark
from tdg_spark.commands.app import app


def commands():
    """Each command's parameters, by flag. One with no flag is named by its position."""
    found = {}
    for name, command in typer.main.get_command(app).commands.items():
        positional = [it for it in command.params if it.param_type_name == "argument"]
        found[name] = {f"argument {at}": _parameter(it) for at, it in enumerate(positional, 1)}
        for option in (it for it in command.params if it not in positional):
            found[name] |= dict.fromkeys([*option.opts, *option.secondary_opts], _parameter(option))
    return found


def _parameter(parameter):
    return {
        "takes_value": not getattr(parameter, "is_flag", False),
        "repeatable": parameter.multiple,
        "required": parameter.required,
        "default": None if parameter.required else str(parameter.default),
        "choices": [str(it) for it in parameter.type_descriptor.choices or ()],
    }


def names():
    """Each public name and member, with its arguments in order; None if it takes none."""
    found = {}
    for name in tdg_spark.__all__:
        value = getattr(tdg_spark, name)
        found[name] = arguments(value)
        for member in dir(value) if inspect.isclass(value) else ():
            if not member.startswith("_") and not hasattr(Exception, member):
                found[f"{name}.{member}"] = arguments(getattr(value, member))
    return found


def arguments(value):
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return None
    parameters = inspect.signature(value).parameters.values()
    return [
        [it.name, it.kind.name, None if it.default is it.empty else repr(it.default)]
        for it in parameters
    ]
