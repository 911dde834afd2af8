use dumpmill_task::Error;

/// The error as JSON in a message, from which `ts/native.ts` makes a `DumpmillError`.
pub(crate) fn to_js(error: impl Into<Error>) -> napi::Error {
    let error: Error = error.into();
    napi::Error::from_reason(serde_json::to_string(&error).unwrap_or_else(|_| error.to_string()))
}
