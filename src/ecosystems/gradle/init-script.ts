/**
 * For Gradle's home. It sends requests for Maven Central to the mirror that Maven was given, and
 * adds a task that downloads what the build needs without compiling it.
 */
export const INIT_SCRIPT = `
def maven = new File(gradle.gradleUserHomeDir.parentFile, ".m2/settings.xml")
def found = (maven.isFile() ? maven.text : "") =~ "<url>(.+?)</url>"
def mirror = found.find() ? found.group(1) : null

// Otherwise Java goes around the proxy for a mirror on the operator's loopback.
if (mirror) System.setProperty("http.nonProxyHosts", "")

def redirect = { repositories ->
  repositories.withType(MavenArtifactRepository).all { repository ->
    if (!mirror || !(repository.url?.host in ["repo.maven.apache.org", "repo1.maven.org"])) return
    repository.url = mirror
    if (repository.hasProperty("allowInsecureProtocol")) repository.allowInsecureProtocol = true
  }
}

def redirectSettings = { settings ->
  redirect(settings.buildscript.repositories)
  redirect(settings.pluginManagement.repositories)
  if (settings.hasProperty("dependencyResolutionManagement"))
    redirect(settings.dependencyResolutionManagement.repositories)
}

// The settings may have plugins of their own. The earlier hook came with Gradle 6.
if (gradle.respondsTo("beforeSettings")) gradle.beforeSettings(redirectSettings)
else gradle.settingsEvaluated(redirectSettings)

allprojects { project ->
  redirect(project.buildscript.repositories)
  redirect(project.repositories)

  project.task("forgeFetch").doLast {
    project.configurations.findAll { it.canBeResolved }.each { configuration ->
      def needed = configuration.name in ["testCompileClasspath", "testRuntimeClasspath"]
      configuration.incoming.artifactView { it.lenient(!needed) }.files.files
    }
  }
}
`;
